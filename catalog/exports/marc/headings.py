"""Corrects authors and subjects. A heading that did not change keeps its field untouched."""

import re
from collections.abc import Callable, Mapping, Sequence

from rapidfuzz import fuzz, process

from catalog.exports.citing import cited, is_body
from catalog.exports.marc import subfields
from catalog.exports.marc.draft import EditableField, EditableMarc
from catalog.formats.readers.marc.fields import subfield_codes
from catalog.model import cleaning
from catalog.model.record import Record

_RESPELLED = 75
"""How alike two headings are, out of 100, for one to take over the other's tag and relator."""
_AUTHORITY_LINKS = "01"
_UNIMARC_AUTHORITY_LINK = "3"
_SUBDIVISIONS = "vxyz"
_DATES = re.compile(r"(.+,) ((?:[a-z]+\.? )?-?\d{3,4}\b[^,]*)")
_MAIN_ENTRIES = ("100", "110", "111")


def authors(draft: EditableMarc, record: Record) -> None:
    had_main, had_names = bool(draft.tagged(*_MAIN_ENTRIES)), bool(_holders(draft, "authors"))
    holders = _corrected(draft, "authors", record.authors, cited, _rename)
    ordered = []
    for name in record.authors:
        # A name with a title is a related work, which cannot be the main entry.
        own = [field for field in holders.get(name, ()) if not field.texts("t")]
        if own or name not in holders:
            ordered.append(own[0] if own else draft.add(_name_field(name, draft.is_unimarc)))
    if draft.is_unimarc:
        for at, field in enumerate(ordered):
            if field.tag == ("700" if at else "701"):
                draft.retag(field, "701" if at else "700")
    else:
        wants_main = had_main or not (had_names or draft.tagged("130"))
        for field in draft.tagged(*_MAIN_ENTRIES):
            if field in ordered[1:]:
                draft.retag(field, f"7{field.tag[1:]}")
        if ordered and wants_main and not draft.tagged(*_MAIN_ENTRIES):
            draft.retag(ordered[0], "100" if ordered[0].tag == "720" else f"1{ordered[0].tag[1:]}")
        if (has_main := bool(draft.tagged(*_MAIN_ENTRIES))) != had_main:
            for title in draft.tagged("245"):
                title.head = f"{has_main:d}{title.head[1:]}"
    _put_in_order(draft, ordered)


def original_authors(draft: EditableMarc, record: Record) -> None:
    holders = _corrected(draft, "original_authors", record.original_authors, cited, _rename)
    for name in record.original_authors:
        if name not in holders:
            field = _name_field(name, is_unimarc=False)
            is_main = name == record.original_authors[0] and not draft.tagged("880-100", "880-110")
            link = f"{1 if is_main else 7}{field.tag[1:]}-00"
            draft.add(EditableField("880", field.head, [("6", link), *field.subfields]))


def subjects(draft: EditableMarc, record: Record) -> None:
    for field in draft.tagged("653"):  # Each of its subfields is a term.
        for pair in [pair for pair in field.subfields if pair[0] == "a"]:
            if not set(draft.read(EditableField("653", "  ", [pair])).subjects) <= set(
                record.subjects
            ):
                field.subfields.remove(pair)
        draft.clear(field, "")
    holders = _corrected(draft, "subjects", record.subjects, _topic, _reword)
    for subject in record.subjects:
        if subject not in holders:
            topic, *others = subject.split(" -- ")
            tag, indicators = ("606", "  ") if draft.is_unimarc else ("650", " 4")
            draft.add(
                EditableField(tag, indicators, [("a", topic), *(("x", part) for part in others)])
            )


def _holders(draft: EditableMarc, name: str) -> dict[str, list[EditableField]]:
    """Each value of one of the record's lists, with the fields that give it."""
    holders: dict[str, list[EditableField]] = {}
    for field in draft.tagged(*subfield_codes(name, draft.is_unimarc)):
        for value in getattr(draft.read(field), name):
            holders.setdefault(value, []).append(field)
    return holders


def _corrected(
    draft: EditableMarc,
    name: str,
    values: Sequence[str],
    core: Callable[[str], str],
    respell: Callable[[EditableField, str, str], None],
) -> Mapping[str, list[EditableField]]:
    """Respells or removes the headings that are gone, and gives the holders of those left."""
    holders, codes = _holders(draft, name), subfield_codes(name, draft.is_unimarc)
    for old in [value for value in holders if value not in values]:
        fields = holders.pop(old)
        new = [value for value in values if value not in holders]
        match = process.extractOne(
            old, new, scorer=fuzz.ratio, processor=core, score_cutoff=_RESPELLED
        )
        if match is None:
            draft.remove(fields)
            continue
        holders[match[0]] = fields
        for field in fields:
            # The authority record was the old heading's.
            field.drop(_UNIMARC_AUTHORITY_LINK if draft.is_unimarc else _AUTHORITY_LINKS)
            respell(field, codes[field.role], match[0])
    return holders


def _rename(field: EditableField, codes: str, name: str) -> None:
    subfields.rewrite(field, codes, name)
    if "q" in codes:  # A person's name in MARC 21.
        _split_dates(field)
    elif field.tag in ("700", "701"):
        subfields.split(field, "a", ",", "b")


def _split_dates(field: EditableField) -> None:
    for at, (code, text) in enumerate(field.subfields):
        bare = text.rstrip(",")
        if code in "acq" and not field.texts("d") and (found := _DATES.fullmatch(bare)):
            field.subfields[at : at + 1] = [(code, found[1]), ("d", text[found.start(2) :])]


def _name_field(name: str, is_unimarc: bool) -> EditableField:
    if is_body(cited(name)) and not _DATES.fullmatch(name):
        return EditableField("710", "02" if is_unimarc else "2 ", [("a", name)])
    is_inverted = f"{',' in cited(name):d}"
    field = EditableField("700", f" {is_inverted}" if is_unimarc else f"{is_inverted} ")
    _rename(field, "ab" if is_unimarc else "abcdq", name)
    return field


def _put_in_order(draft: EditableMarc, fields: list[EditableField]) -> None:
    """The fields of each tag trade places, so none moves that is in order."""
    for tag in dict.fromkeys(field.tag for field in fields):
        wanted = [field for field in fields if field.tag == tag]
        present = [at for at, field in enumerate(draft.fields) if field in wanted]
        for at, field in zip(present, wanted, strict=True):
            draft.fields[at] = field


def _topic(subject: str) -> str:
    return subject.partition(" -- ")[0]


def _reword(field: EditableField, codes: str, subject: str) -> None:
    """A subdivision keeps its code, which says whether it is a form, a period or a place."""
    topic, *parts = subject.split(" -- ")
    old = [(code, cleaning.unpunctuated(t)) for code, t in field.subfields if code in _SUBDIVISIONS]
    kept = {text: code for code, text in old}
    freed = (code for code, text in old if text not in parts)
    new = [(kept.get(part) or next(freed, "x"), part) for part in parts]
    field.drop(_SUBDIVISIONS)
    codes = "".join(code for code in codes if code not in _SUBDIVISIONS)
    subfields.rewrite(field, codes, topic, keep_mark=not new)
    end = max(at for at, (code, _) in enumerate(field.subfields, 1) if code in codes)
    field.subfields[end:end] = new
