"""Writes a corrected year, language or type into MARC: the leader, 008, 041 and the imprint."""

import re

from catalog.exports.marc import subfields
from catalog.exports.marc.editable import EditableField, EditableMarc
from catalog.formats.work_types import type_in_leader, work_type_of
from catalog.model.languages import marc_language
from catalog.model.record import Record

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_UNIMARC_TYPES = {"t": "b", "m": "l"}
_UNIMARC_LEVELS = {"b": "a"}
_SAME_008 = ("at", "cdij", "ef", "gkor")
"""Types of record for which 008/18-34 mean the same."""


def year(marc: EditableMarc, record: Record) -> None:
    code, new = "d" if marc.is_unimarc else "c", str(record.year or "")
    imprints = marc.imprints()
    dated = [field for field in imprints if field.texts(code)]
    fixed = _set_fixed_year(marc, record.year)
    old = [found[0] for field in dated[:1] if (found := _YEAR.search(field.texts(code)[0]))]
    others = marc.get_fields("880-260", "880-264") + ([] if new else marc.get_fields("264"))
    repeats = [
        field
        for field in dict.fromkeys(dated[1:] + others)
        if any(found in (old or [fixed]) for found in _YEAR.findall(" ".join(field.texts(code))))
    ]
    for field in dated[:1] + repeats:
        if new:
            _replace_year(field, code, new)
        else:
            marc.clear(field, code)
    if new and not dated:
        subfields.rewrite((imprints or [marc.new_imprint()])[0], code, new)


def languages(marc: EditableMarc, record: Record) -> None:
    codes = list(dict.fromkeys(filter(None, map(marc_language, record.languages))))
    fixed = [] if marc.is_unimarc else marc.get_fields("008")
    for field in fixed:
        field.head = _overwritten(field.head, 35, (codes or ["und"])[0])
    tag = "101" if marc.is_unimarc else "041"
    language_fields = marc.get_fields(tag)
    # In 041, `$d` is for what is sung or spoken.
    read_codes = "a" if marc.is_unimarc else "ad"
    given = [code for field in language_fields for code, _ in field.subfields if code in read_codes]
    first = next((field for field in language_fields if field.head[1:2] != "7"), None)
    if first is None and len(codes) > len(fixed):
        first = marc.add(EditableField(tag, "0 " if marc.is_unimarc else "  "))
    for field in language_fields:
        field.drop(read_codes)
    if first:
        index = len(first.texts("368"))
        first.subfields[index:index] = [((given or ["a"])[0], code) for code in codes]
    for field in language_fields:
        marc.clear(field, "")


def work_type(marc: EditableMarc, record: Record) -> None:
    """Set leader/06-07. The leader must have a type, so a cleared type changes nothing."""
    new = work_type_of(record.type)
    if not record.type or type_in_leader(marc.leader) == new.name:
        return
    old, (record_type, level) = marc.leader[6:7], tuple(new.code("marc"))
    if marc.is_unimarc:
        record_type, level = (
            _UNIMARC_TYPES.get(record_type, record_type),
            _UNIMARC_LEVELS.get(level, level),
        )
    else:
        has_same_008 = old == record_type or any(
            old in record_types and record_type in record_types for record_types in _SAME_008
        )
        if not has_same_008 or (marc.leader[7:8] in "bis") != (level in "bis"):
            for field in marc.get_fields("008"):
                field.head = _overwritten(field.head, 18, "|" * 17)
    marc.leader = _overwritten(marc.leader, 6, record_type + level)


def _set_fixed_year(marc: EditableMarc, new: int | None) -> str:
    """Set the type of date and Date 1, in 008 or UNIMARC's 100. Returns the old Date 1."""
    old, is_known = "", bool(new and new > 0)
    if marc.is_unimarc:
        for field in marc.get_fields("100"):
            for index, (code, text) in enumerate(field.subfields):
                if code == "a":
                    old, date_type = text[9:13], "d" if text[8:9] in "u| " else text[8]
                    date = f"{date_type}{new:04}" if is_known else "u        "
                    field.subfields[index] = code, _overwritten(text, 8, date)
        return old
    for field in marc.get_fields("008"):
        old, date_type = field.head[7:11], field.head[6:7]
        if not is_known:
            date = "b        " if new else "nuuuuuuuu"
        else:
            date = f"s{new:04}    " if date_type in "nbq| " else f"{date_type}{new:04}"
        field.head = _overwritten(field.head, 6, date)
    return old


def _replace_year(field: EditableField, code: str, new: str) -> None:
    """Replace the year in a subfield, keeping the text around it, as in `[1962?]`."""
    index = next(index for index, pair in enumerate(field.subfields) if pair[0] == code)
    text, count = _YEAR.subn(new, field.subfields[index][1], 1)
    field.subfields[index] = code, text if count and len(new) == 4 else new


def _overwritten(text: str, start: int, part: str) -> str:
    return text[:start].ljust(start) + part + text[start + len(part) :]
