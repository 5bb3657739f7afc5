"""Finds what must not be published in a link, an id or a shelf mark: file paths and passwords."""

import re

_PUBLIC = re.compile(
    r"(?<![\w/\\.])(?:(?i:https?|ftp)://|(?:oai|ark|hdl|urn|info):|10\.\d{4,9}/|www\.)"
    r"(?:[^\s|;\\]+|;(?=[\w-]+=)|\\[%#&_~])*+"
)
"""Web addresses and persistent identifiers, whose ends may look like paths or hold TeX."""
_START = r"""(?<![^\s(\[:=,"'])"""
_EXTENSIONS = (
    "(?i:pdf|docx|odt|rtf|txt|epub|mobi|azw3|djvu|x?html?|xml|json|csv|xlsx?|pptx?|zip"
    "|jpe?g|jp2|png|gif|tiff?|mp[34]|wav|flac|mkv)|doc|md|tex|ps|gz|mov|avi"
)
"""The last few are abbreviations in shelf marks when they are in capitals, as in `US/GOV.DOC`."""
_ROOTS = "home|Users|Volumes|media|srv|var|tmp|mnt|opt|root|data|nas|share"
_RESOURCE = r"(?:(?:/[a-z_]+/[A-Za-z]*\d\w*)+|/handle/[\d.]+/\d+)(?!\S)"
"""The ids of Open Library, ArchivesSpace and DSpace, such as `/works/OL1W`."""
_FILE_PATH = re.compile(
    rf"""
      \b(?i:file|smb|cifs|afp|nfs|sftp|ssh|s3|davs?):[/\\] | ^file:\S  # A URI.
    | {_START} (?: [A-Za-z]: | ~\w* | \.\. | \.(?=.[^\W\d]) | \$\w+ | %\w+% ) [/\\]
    | \\[^\\]*\\                                                     # Windows, and UNC.
    | {_START} /(?:{_ROOTS})/
    | {_START} (?:home|Users|Volumes|mnt)/[^/]+/
    | (?: ^(?=/+[^\W\d]) | {_START}(?=/+[a-z]) ) (?!{_RESOURCE}) /+[^/]+/[^/]  # From the root.
    | [/\\][^/\\]*[^/\\\s]\.(?:{_EXTENSIONS})\b                      # A folder, then a file.
    """,
    re.VERBOSE,
)
_SIGN = re.compile(r"[a-z\\~$%]|(?<!\w)/|\.[A-Z][A-Z]")
_VALUE = re.compile(r"[;|\n]*\s*([^;|\n]*)")
_USERINFO = re.compile(
    r"(?<=://)(?:[^\s/?#]*|[^\s/?#:\[]+:(?!\d*[/?#])[^\s@]{0,256})@"  # A password may hold a slash.
)


def has_path(text: str) -> bool:
    return without_paths(text) != text


def without_paths(text: str) -> str:
    """Of the values that `;`, `|` or line breaks separate, those that hold no file path."""
    if not _may_have_path(text) or not _may_have_path(_PUBLIC.sub("", text)):
        return text
    masked = _PUBLIC.sub(lambda found: "x" * len(found[0]), text)
    values = (found for found in _VALUE.finditer(masked) if not _FILE_PATH.search(found[1]))
    kept = "".join(text[found.start() : found.end()] for found in values)
    return text if kept == text else kept.strip(";| \n")


def _may_have_path(text: str) -> bool:
    """A quick look, which spares shelf marks in capitals and digits the full one."""
    if "/" in text:
        return bool(_SIGN.search(text))
    return "\\" in text or "file:" in text


def without_credentials(text: str) -> str:
    """Takes `user:password@` out of any URL in the text."""
    return _USERINFO.sub("", text) if "@" in text else text
