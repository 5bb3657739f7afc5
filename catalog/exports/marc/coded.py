"""Corrects the year, languages and type, which MARC also gives as codes at fixed positions."""

import re

from catalog.exports.marc import subfields
from catalog.exports.marc.draft import EditableField, EditableMarc
from catalog.formats.kinds import kind_in_leader, kind_of
from catalog.model.languages import marc_language
from catalog.model.record import Record

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_UNIMARC_TYPES = {"t": "b", "m": "l"}
_UNIMARC_LEVELS = {"b": "a"}
_SAME_008 = ("at", "cdij", "ef", "gkor")
"""Types of record for which 008/18-34 mean the same."""


def year(draft: EditableMarc, record: Record) -> None:
    code, new = "d" if draft.is_unimarc else "c", str(record.year or "")
    imprints = draft.imprints()
    dated = [field for field in imprints if field.texts(code)]
    fixed = _fixed_year(draft, record.year)
    old = [found[0] for field in dated[:1] if (found := _YEAR.search(field.texts(code)[0]))]
    others = draft.tagged("880-260", "880-264") + ([] if new else draft.tagged("264"))
    repeats = [
        field
        for field in dict.fromkeys(dated[1:] + others)
        if any(found in (old or [fixed]) for found in _YEAR.findall(" ".join(field.texts(code))))
    ]
    for field in dated[:1] + repeats:
        if new:
            _redate(field, code, new)
        else:
            draft.clear(field, code)
    if new and not dated:
        subfields.rewrite((imprints or [draft.new_imprint()])[0], code, new)


def languages(draft: EditableMarc, record: Record) -> None:
    codes = list(dict.fromkeys(filter(None, map(marc_language, record.languages))))
    fixed = [] if draft.is_unimarc else draft.tagged("008")
    for field in fixed:
        field.head = _overwritten(field.head, 35, (codes or ["und"])[0])
    tag = "101" if draft.is_unimarc else "041"
    lists = draft.tagged(tag)
    # In 041, `$d` is for what is sung or spoken.
    read = "a" if draft.is_unimarc else "ad"
    given = [code for field in lists for code, _ in field.subfields if code in read]
    first = next((field for field in lists if field.head[1:2] != "7"), None)
    if first is None and len(codes) > len(fixed):
        first = draft.add(EditableField(tag, "0 " if draft.is_unimarc else "  "))
    for field in lists:
        field.drop(read)
    if first:
        at = len(first.texts("368"))
        first.subfields[at:at] = [((given or ["a"])[0], code) for code in codes]
    for field in lists:
        draft.clear(field, "")


def kind(draft: EditableMarc, record: Record) -> None:
    """The leader must name some type, so a cleared one leaves it as it is."""
    new = kind_of(record.type)
    if not record.type or kind_in_leader(draft.leader) == new.name:
        return
    old, (form, level) = draft.leader[6:7], tuple(new.code("marc"))
    if draft.is_unimarc:
        form, level = _UNIMARC_TYPES.get(form, form), _UNIMARC_LEVELS.get(level, level)
    else:
        is_same_form = old == form or any(old in forms and form in forms for forms in _SAME_008)
        if not is_same_form or (draft.leader[7:8] in "bis") != (level in "bis"):
            for field in draft.tagged("008"):
                field.head = _overwritten(field.head, 18, "|" * 17)
    draft.leader = _overwritten(draft.leader, 6, form + level)


def _fixed_year(draft: EditableMarc, new: int | None) -> str:
    """Sets the type of date and the first date, in 008 or UNIMARC's 100. Gives the old date."""
    old, is_known = "", bool(new and new > 0)
    if draft.is_unimarc:
        for field in draft.tagged("100"):
            for at, (code, text) in enumerate(field.subfields):
                if code == "a":
                    old, style = text[9:13], "d" if text[8:9] in "u| " else text[8]
                    date = f"{style}{new:04}" if is_known else "u        "
                    field.subfields[at] = code, _overwritten(text, 8, date)
        return old
    for field in draft.tagged("008"):
        old, style = field.head[7:11], field.head[6:7]
        if not is_known:
            date = "b        " if new else "nuuuuuuuu"
        else:
            date = f"s{new:04}    " if style in "nbq| " else f"{style}{new:04}"
        field.head = _overwritten(field.head, 6, date)
    return old


def _redate(field: EditableField, code: str, new: str) -> None:
    """Keeps what is around the year, as in `[1962?]` or `1962-1970`."""
    at = next(at for at, pair in enumerate(field.subfields) if pair[0] == code)
    text, count = _YEAR.subn(new, field.subfields[at][1], 1)
    field.subfields[at] = code, text if count and len(new) == 4 else new


def _overwritten(text: str, start: int, part: str) -> str:
    return text[:start].ljust(start) + part + text[start + len(part) :]
