"""Writes corrected authors and subjects into MARC 1XX, 6XX and 7XX, keeping unchanged headings."""

import re
from collections.abc import Callable, Mapping, Sequence

from rapidfuzz import fuzz, process

from catalog.exports.citation_parts import citation_name, is_corporate_name
from catalog.exports.marc import subfields
from catalog.exports.marc.editable import EditableField, EditableMarc
from catalog.formats.readers.marc.crosswalk import subfield_codes
from catalog.model import cleaning
from catalog.model.record import Record

_MIN_SIMILARITY = 75
"""The similarity, out of 100, at which a new heading keeps an old one's tag and relator."""
_AUTHORITY_LINKS = "01"
_UNIMARC_AUTHORITY_LINK = "3"
_SUBDIVISIONS = "vxyz"
_DATES = re.compile(r"(.+,) ((?:[a-z]+\.? )?-?\d{3,4}\b[^,]*)")
_MAIN_ENTRIES = ("100", "110", "111")


def authors(marc: EditableMarc, record: Record) -> None:
    had_main, had_names = (
        bool(marc.get_fields(*_MAIN_ENTRIES)),
        bool(_fields_by_value(marc, "authors")),
    )
    by_value = _update_headings(marc, "authors", record.authors, citation_name, _rewrite_name)
    ordered = []
    for name in record.authors:
        # A name with a title is a related work, which cannot be the main entry.
        name_fields = [field for field in by_value.get(name, ()) if not field.texts("t")]
        if name_fields or name not in by_value:
            ordered.append(
                name_fields[0] if name_fields else marc.add(_name_field(name, marc.is_unimarc))
            )
    if marc.is_unimarc:
        for index, field in enumerate(ordered):
            if field.tag == ("700" if index else "701"):
                marc.retag(field, "701" if index else "700")
    else:
        wants_main = had_main or not (had_names or marc.get_fields("130"))
        for field in marc.get_fields(*_MAIN_ENTRIES):
            if field in ordered[1:]:
                marc.retag(field, f"7{field.tag[1:]}")
        if ordered and wants_main and not marc.get_fields(*_MAIN_ENTRIES):
            marc.retag(ordered[0], "100" if ordered[0].tag == "720" else f"1{ordered[0].tag[1:]}")
        if (has_main := bool(marc.get_fields(*_MAIN_ENTRIES))) != had_main:
            for title in marc.get_fields("245"):
                title.head = f"{has_main:d}{title.head[1:]}"
    _put_in_order(marc, ordered)


def original_authors(marc: EditableMarc, record: Record) -> None:
    by_value = _update_headings(
        marc, "original_authors", record.original_authors, citation_name, _rewrite_name
    )
    for name in record.original_authors:
        if name not in by_value:
            field = _name_field(name, is_unimarc=False)
            is_main = name == record.original_authors[0] and not marc.get_fields(
                "880-100", "880-110"
            )
            linkage = f"{1 if is_main else 7}{field.tag[1:]}-00"
            marc.add(EditableField("880", field.head, [("6", linkage), *field.subfields]))


def subjects(marc: EditableMarc, record: Record) -> None:
    for field in marc.get_fields("653"):  # Each of its subfields is a term.
        for pair in [pair for pair in field.subfields if pair[0] == "a"]:
            if not set(marc.read(EditableField("653", "  ", [pair])).subjects) <= set(
                record.subjects
            ):
                field.subfields.remove(pair)
        marc.clear(field, "")
    by_value = _update_headings(marc, "subjects", record.subjects, _main_heading, _rewrite_subject)
    for subject in record.subjects:
        if subject not in by_value:
            main_heading, *others = subject.split(" -- ")
            tag, indicators = ("606", "  ") if marc.is_unimarc else ("650", " 4")
            marc.add(
                EditableField(
                    tag, indicators, [("a", main_heading), *(("x", part) for part in others)]
                )
            )


def _fields_by_value(marc: EditableMarc, name: str) -> dict[str, list[EditableField]]:
    """Each value of the record's list field `name`, with the MARC fields that give it."""
    by_value: dict[str, list[EditableField]] = {}
    for field in marc.get_fields(*subfield_codes(name, marc.is_unimarc)):
        for value in getattr(marc.read(field), name):
            by_value.setdefault(value, []).append(field)
    return by_value


def _update_headings(
    marc: EditableMarc,
    name: str,
    values: Sequence[str],
    key: Callable[[str], str],
    rewrite_heading: Callable[[EditableField, str, str], None],
) -> Mapping[str, list[EditableField]]:
    """Rewrite or remove each heading that is not in `values`, and return the fields by value.

    A heading is rewritten if a new value is similar to it, comparing the parts that `key` gives.
    """
    by_value, codes = _fields_by_value(marc, name), subfield_codes(name, marc.is_unimarc)
    for old in [value for value in by_value if value not in values]:
        fields = by_value.pop(old)
        new = [value for value in values if value not in by_value]
        match = process.extractOne(
            old, new, scorer=fuzz.ratio, processor=key, score_cutoff=_MIN_SIMILARITY
        )
        if match is None:
            marc.remove(fields)
            continue
        by_value[match[0]] = fields
        for field in fields:
            # The authority record was the old heading's.
            field.drop(_UNIMARC_AUTHORITY_LINK if marc.is_unimarc else _AUTHORITY_LINKS)
            rewrite_heading(field, codes[field.qualified_tag], match[0])
    return by_value


def _rewrite_name(field: EditableField, codes: str, name: str) -> None:
    subfields.rewrite(field, codes, name)
    if "q" in codes:  # A person's name in MARC 21.
        _split_dates(field)
    elif field.tag in ("700", "701"):
        subfields.split(field, "a", ",", "b")


def _split_dates(field: EditableField) -> None:
    for index, (code, text) in enumerate(field.subfields):
        bare = text.rstrip(",")
        if code in "acq" and not field.texts("d") and (found := _DATES.fullmatch(bare)):
            field.subfields[index : index + 1] = [(code, found[1]), ("d", text[found.start(2) :])]


def _name_field(name: str, is_unimarc: bool) -> EditableField:
    if is_corporate_name(citation_name(name)) and not _DATES.fullmatch(name):
        return EditableField("710", "02" if is_unimarc else "2 ", [("a", name)])
    is_inverted = f"{',' in citation_name(name):d}"
    field = EditableField("700", f" {is_inverted}" if is_unimarc else f"{is_inverted} ")
    _rewrite_name(field, "ab" if is_unimarc else "abcdq", name)
    return field


def _put_in_order(marc: EditableMarc, fields: list[EditableField]) -> None:
    """Reorder the fields within each tag. A field that is already in order does not move."""
    for tag in dict.fromkeys(field.tag for field in fields):
        wanted = [field for field in fields if field.tag == tag]
        present = [index for index, field in enumerate(marc.fields) if field in wanted]
        for index, field in zip(present, wanted, strict=True):
            marc.fields[index] = field


def _main_heading(subject: str) -> str:
    return subject.partition(" -- ")[0]


def _rewrite_subject(field: EditableField, codes: str, subject: str) -> None:
    """Rewrite a subject. A subdivision keeps its code, which marks a form, period or place."""
    main_heading, *parts = subject.split(" -- ")
    old = [(code, cleaning.unpunctuated(t)) for code, t in field.subfields if code in _SUBDIVISIONS]
    kept = {text: code for code, text in old}
    freed = (code for code, text in old if text not in parts)
    new = [(kept.get(part) or next(freed, "x"), part) for part in parts]
    field.drop(_SUBDIVISIONS)
    codes = "".join(code for code in codes if code not in _SUBDIVISIONS)
    subfields.rewrite(field, codes, main_heading, keep_punctuation=not new)
    end = max(index for index, (code, _) in enumerate(field.subfields, 1) if code in codes)
    field.subfields[end:end] = new
