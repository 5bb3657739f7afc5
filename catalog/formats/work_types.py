"""The types of work (book, article, map...) and their codes in RIS, BibTeX, CSL and MARC."""

from dataclasses import dataclass
from functools import lru_cache

from catalog.model import cleaning


@dataclass(frozen=True)
class WorkType:
    """A type of work. Each format's codes are separated by spaces, and exports write the first."""

    name: str
    ris: str
    bibtex: str
    csl: str
    marc: str
    """Leader/06-07: the type of record and the bibliographic level."""
    others: str = ""
    """The codes of Zotero, MEDLINE and Web of Science, which are only read."""

    def code(self, format: str) -> str:
        """The code to export in this format, or the format's generic code if it has none."""
        return str((getattr(self, format) or getattr(_OTHER, format)).split()[0])


_OTHER = WorkType("", "GEN", "misc", "document", "am")
WORK_TYPES = (
    WorkType("Book", "BOOK EBOOK EDBOOK", "book mvbook collection proceedings", "book", "am ac ad"),
    WorkType(
        "Article",
        "JOUR EJOUR MGZN NEWS",
        "article",
        "article-journal article article-magazine article-newspaper",
        "ab",
        "journalarticle magazinearticle newspaperarticle preprint",
    ),
    WorkType("Chapter", "CHAP ECHAP", "incollection inbook", "chapter", "aa", "booksection"),
    WorkType("Conference paper", "CPAPER CONF", "inproceedings conference", "paper-conference", ""),
    WorkType("Thesis", "THES", "phdthesis mastersthesis", "thesis", ""),
    WorkType("Report", "RPRT", "techreport", "report", ""),
    WorkType("Serial", "JFULL SER", "periodical", "periodical", "as"),
    WorkType(
        "Web page", "ELEC WEB BLOG", "online web_page", "webpage post-weblog", "ai", "blogpost"
    ),
    WorkType("Manuscript", "MANSCPT UNPB", "unpublished", "manuscript", "tm"),
    WorkType("Patent", "PAT", "patent", "patent", ""),
    WorkType("Data set", "DATA", "dataset", "dataset", ""),
    WorkType("Software", "COMP", "software", "software", "mm", "computerprogram"),
    WorkType("Map", "MAP", "", "map", "em fm"),
    WorkType("Score", "MUSIC", "", "musical_score", "cm dm"),
    WorkType("Sound", "SOUND", "", "song", "jm im", "audiorecording"),
    WorkType("Video", "VIDEO MPCT", "", "motion_picture", "gm", "videorecording film"),
    WorkType("Image", "ART FIGURE", "", "graphic", "km", "artwork"),
    _OTHER,
)


@lru_cache(maxsize=256)
def _code_key(code: str) -> str:
    return "".join(filter(str.isalpha, code.lower()))


_BY_CODE = {
    _code_key(code): work_type
    for work_type in WORK_TYPES
    for code in (
        work_type.name,
        *f"{work_type.ris} {work_type.bibtex} {work_type.csl} {work_type.others}".split(),
    )
}
_BY_LEADER = {
    code: work_type.name for work_type in WORK_TYPES[:-1] for code in work_type.marc.split()
}


def work_type_of(name: str) -> WorkType:
    return _BY_CODE.get(_code_key(name), _OTHER)


def type_name(cell: object) -> str:
    """Clean a type: `JOUR` and `journalArticle` give "Article". The first known code wins."""
    return _first_known(cell if isinstance(cell, str) else cleaning.line(cell))


@lru_cache(maxsize=256)
def _first_known(codes: str) -> str:
    given = cleaning.values(codes)
    known = [_BY_CODE[code].name for code in map(_code_key, given) if code in _BY_CODE]
    return next(iter(known or given), "")


def type_in_leader(leader: str) -> str:
    return _BY_LEADER.get(leader[6:8]) or _BY_LEADER.get(f"{leader[6:7]}m", "")
