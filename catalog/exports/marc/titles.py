"""Corrects titles, and keeps their medium and statement of responsibility."""

import re

from catalog.exports.marc import subfields
from catalog.exports.marc.draft import EditableField, EditableMarc
from catalog.formats.readers.marc.fields import subfield_codes
from catalog.model import cleaning
from catalog.model.record import Record

_ARTICLES = {
    "en": "the |an? ",
    "fr": "les? |la |l['’]|une? ",
    "de": "der |die |das |eine? ",
    "es": "el |las? |los |una? ",
    "it": "il |l[oae] |gli |l['’]|un[ao]? ",
}
"""By language. The second indicator counts their characters, which filing skips."""
_MEDIUM = re.compile(r"(\[[^\]]*\])(.*)")


def title(draft: EditableMarc, record: Record) -> None:
    indicators = f"{bool(draft.tagged('100', '110', '111')):d}0"
    _retitle(
        draft,
        draft.tagged("245") or [draft.add(EditableField("245", indicators))],
        record.title,
        record,
    )


def original_title(draft: EditableMarc, record: Record) -> None:
    fields = draft.tagged("880-245") or [draft.add(EditableField("880", "00", [("6", "245-00")]))]
    _retitle(draft, fields, record.original_title, record)


def _retitle(draft: EditableMarc, fields: list[EditableField], text: str, record: Record) -> None:
    codes = subfield_codes("title", is_unimarc=False)["245"]
    if not text:
        for field in fields:
            draft.clear(field, codes)
        return
    field, medium = fields[0], ""
    for at, (code, given) in enumerate(field.subfields):
        if code == "h" and at and (found := _MEDIUM.fullmatch(given)):
            # The mark after the medium belongs to the title: `$aMoss$h[map] :$ba survey`.
            before, medium = field.subfields[at - 1], found[1]
            field.subfields[at - 1 : at + 1] = [(before[0], before[1] + found[2])]
            break
    skipped = field.head[1:2]
    article = subfields.text_in(field, codes)[: int(skipped) if skipped.isdecimal() else 0]
    subfields.rewrite(field, codes, text)
    subfields.split(field, "a", " :", "b")
    if medium:
        _insert_medium(field, medium)
    if not (article and text.startswith(article)):
        articles = _ARTICLES.get((record.languages or ["en"])[0], "")
        found = re.match(articles, text, re.IGNORECASE)
        field.head = f"{field.head[:1] or ' '}{found.end() if found else 0}"


def _insert_medium(field: EditableField, medium: str) -> None:
    """After the title proper, and before its closing mark."""
    at = next(at for at, (code, _) in enumerate(field.subfields) if code in "abknp")
    while field.subfields[at + 1 :] and field.subfields[at + 1][0] in "np":
        at += 1
    code, text = field.subfields[at]
    bare = cleaning.unpunctuated(text)
    field.subfields[at : at + 1] = [(code, bare), ("h", medium + text[len(bare) :])]


def unimarc_title(draft: EditableMarc, record: Record) -> None:
    field = draft.tagged("200")[0]
    if record.title:
        subfields.rewrite(field, "ae", record.title)
    else:
        draft.clear(field, "ae")
