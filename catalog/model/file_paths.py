"""Removes file paths and URL credentials from links, ids and call numbers, to keep them private."""

import re

_PUBLIC_IDENTIFIER = re.compile(
    r"(?<![\w/\\.])(?:(?i:https?|ftp)://|(?:oai|ark|hdl|urn|info):|10\.\d{4,9}/|www\.)"
    r"(?:[^\s|;\\]+|;(?=[\w-]+=)|\\[%#&_~])*+"
)
"""Web addresses and persistent identifiers, whose ends may look like paths or hold TeX."""
_START = r"""(?<![^\s(\[:=,"'])"""
_EXTENSIONS = (
    "(?i:pdf|docx|odt|rtf|txt|epub|mobi|azw3|djvu|x?html?|xml|json|csv|xlsx?|pptx?|zip"
    "|jpe?g|jp2|png|gif|tiff?|mp[34]|wav|flac|mkv)|doc|md|tex|ps|gz|mov|avi"
)
"""The last few are abbreviations in call numbers when they are in capitals, as in `US/GOV.DOC`."""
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
_PATH_HINT = re.compile(r"[a-z\\~$%]|(?<!\w)/|\.[A-Z][A-Z]")
_VALUE = re.compile(r"[;|\n]*\s*([^;|\n]*)")
_USERINFO = re.compile(
    r"(?<=://)(?:[^\s/?#]*|[^\s/?#:\[]+:(?!\d*[/?#])[^\s@]{0,256})@"  # A password may hold a slash.
)


def has_path(text: str) -> bool:
    return without_paths(text) != text


def without_paths(text: str) -> str:
    """Drop each value that holds a file path. Values are separated by `;`, `|` or newlines."""
    if not _may_have_path(text) or not _may_have_path(_PUBLIC_IDENTIFIER.sub("", text)):
        return text
    masked = _PUBLIC_IDENTIFIER.sub(lambda found: "x" * len(found[0]), text)
    values = (found for found in _VALUE.finditer(masked) if not _FILE_PATH.search(found[1]))
    kept = "".join(text[found.start() : found.end()] for found in values)
    return text if kept == text else kept.strip(";| \n")


def _may_have_path(text: str) -> bool:
    """A cheap test that lets call numbers in capitals and digits skip the full pattern."""
    if "/" in text:
        return bool(_PATH_HINT.search(text))
    return "\\" in text or "file:" in text


def without_credentials(text: str) -> str:
    """Remove `user:password@` from any URL in the text."""
    return _USERINFO.sub("", text) if "@" in text else text
