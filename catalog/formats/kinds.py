"""Kinds of work, and what each format calls them."""

from dataclasses import dataclass
from functools import lru_cache

from catalog.model import cleaning


@dataclass(frozen=True)
class Kind:
    """Each format's codes are parted by spaces. The first is the one that an export writes."""

    name: str
    ris: str
    bibtex: str
    csl: str
    marc: str
    """Leader positions 6 and 7: the type of record and its level."""
    others: str = ""
    """Zotero's, MEDLINE's and Web of Science's."""

    def code(self, format: str) -> str:
        """A format that has no word for this kind gets its word for anything else."""
        return str((getattr(self, format) or getattr(_OTHER, format)).split()[0])


_OTHER = Kind("", "GEN", "misc", "document", "am")
KINDS = (
    Kind("Book", "BOOK EBOOK EDBOOK", "book mvbook collection proceedings", "book", "am ac ad"),
    Kind(
        "Article",
        "JOUR EJOUR MGZN NEWS",
        "article",
        "article-journal article article-magazine article-newspaper",
        "ab",
        "journalarticle magazinearticle newspaperarticle preprint",
    ),
    Kind("Chapter", "CHAP ECHAP", "incollection inbook", "chapter", "aa", "booksection"),
    Kind("Conference paper", "CPAPER CONF", "inproceedings conference", "paper-conference", ""),
    Kind("Thesis", "THES", "phdthesis mastersthesis", "thesis", ""),
    Kind("Report", "RPRT", "techreport", "report", ""),
    Kind("Serial", "JFULL SER", "periodical", "periodical", "as"),
    Kind("Web page", "ELEC WEB BLOG", "online web_page", "webpage post-weblog", "ai", "blogpost"),
    Kind("Manuscript", "MANSCPT UNPB", "unpublished", "manuscript", "tm"),
    Kind("Patent", "PAT", "patent", "patent", ""),
    Kind("Data set", "DATA", "dataset", "dataset", ""),
    Kind("Software", "COMP", "software", "software", "mm", "computerprogram"),
    Kind("Map", "MAP", "", "map", "em fm"),
    Kind("Score", "MUSIC", "", "musical_score", "cm dm"),
    Kind("Sound", "SOUND", "", "song", "jm im", "audiorecording"),
    Kind("Video", "VIDEO MPCT", "", "motion_picture", "gm", "videorecording film"),
    Kind("Image", "ART FIGURE", "", "graphic", "km", "artwork"),
    _OTHER,
)


@lru_cache(maxsize=256)
def _plain(code: str) -> str:
    return "".join(filter(str.isalpha, code.lower()))


_BY_CODE = {
    _plain(code): kind
    for kind in KINDS
    for code in (kind.name, *f"{kind.ris} {kind.bibtex} {kind.csl} {kind.others}".split())
}
_BY_LEADER = {code: kind.name for kind in KINDS[:-1] for code in kind.marc.split()}


def kind_of(name: str) -> Kind:
    return _BY_CODE.get(_plain(name), _OTHER)


def kind_name(cell: object) -> str:
    """`JOUR`, `article-journal` and `journalArticle` are all "Article". Of several, the first."""
    return _first_known(cell if isinstance(cell, str) else cleaning.line(cell))


@lru_cache(maxsize=256)
def _first_known(codes: str) -> str:
    given = cleaning.values(codes)
    known = [_BY_CODE[code].name for code in map(_plain, given) if code in _BY_CODE]
    return next(iter(known or given), "")


def kind_in_leader(leader: str) -> str:
    return _BY_LEADER.get(leader[6:8]) or _BY_LEADER.get(f"{leader[6:7]}m", "")
