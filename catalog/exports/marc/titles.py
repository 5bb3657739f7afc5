"""Writes a corrected title into MARC 245 or 880, keeping its medium and `$c`."""

import re

from catalog.exports.marc import subfields
from catalog.exports.marc.editable import EditableField, EditableMarc
from catalog.formats.readers.marc.crosswalk import subfield_codes
from catalog.model import cleaning
from catalog.model.record import Record

_ARTICLES = {
    "en": "the |an? ",
    "fr": "les? |la |l['’]|une? ",
    "de": "der |die |das |eine? ",
    "es": "el |las? |los |una? ",
    "it": "il |l[oae] |gli |l['’]|un[ao]? ",
}
"""Initial articles by language. The second indicator counts them as nonfiling characters."""
_MEDIUM = re.compile(r"(\[[^\]]*\])(.*)")


def title(marc: EditableMarc, record: Record) -> None:
    indicators = f"{bool(marc.get_fields('100', '110', '111')):d}0"
    _rewrite_title(
        marc,
        marc.get_fields("245") or [marc.add(EditableField("245", indicators))],
        record.title,
        record,
    )


def original_title(marc: EditableMarc, record: Record) -> None:
    fields = marc.get_fields("880-245") or [marc.add(EditableField("880", "00", [("6", "245-00")]))]
    _rewrite_title(marc, fields, record.original_title, record)


def _rewrite_title(
    marc: EditableMarc, fields: list[EditableField], text: str, record: Record
) -> None:
    codes = subfield_codes("title", is_unimarc=False)["245"]
    if not text:
        for field in fields:
            marc.clear(field, codes)
        return
    field, medium = fields[0], ""
    for index, (code, given) in enumerate(field.subfields):
        if code == "h" and index and (found := _MEDIUM.fullmatch(given)):
            # The punctuation after the medium belongs to the title: `$aMoss$h[map] :$ba survey`.
            before, medium = field.subfields[index - 1], found[1]
            field.subfields[index - 1 : index + 1] = [(before[0], before[1] + found[2])]
            break
    nonfiling = field.head[1:2]
    article = subfields.text_in(field, codes)[: int(nonfiling) if nonfiling.isdecimal() else 0]
    subfields.rewrite(field, codes, text)
    subfields.split(field, "a", " :", "b")
    if medium:
        _insert_medium(field, medium)
    if not (article and text.startswith(article)):
        articles = _ARTICLES.get((record.languages or ["en"])[0], "")
        found = re.match(articles, text, re.IGNORECASE)
        field.head = f"{field.head[:1] or ' '}{found.end() if found else 0}"


def _insert_medium(field: EditableField, medium: str) -> None:
    """Insert `$h` after the title proper, and before its closing punctuation."""
    index = next(index for index, (code, _) in enumerate(field.subfields) if code in "abknp")
    while field.subfields[index + 1 :] and field.subfields[index + 1][0] in "np":
        index += 1
    code, text = field.subfields[index]
    bare = cleaning.unpunctuated(text)
    field.subfields[index : index + 1] = [(code, bare), ("h", medium + text[len(bare) :])]


def unimarc_title(marc: EditableMarc, record: Record) -> None:
    field = marc.get_fields("200")[0]
    if record.title:
        subfields.rewrite(field, "ae", record.title)
    else:
        marc.clear(field, "ae")
