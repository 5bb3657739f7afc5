"""Corrects standard numbers. Those that did not change keep their fields untouched."""

from catalog.exports.marc.draft import EditableField, EditableMarc
from catalog.model.record import Record

_MARC21_TAGS = {"lccn": "010", "isbn": "020", "issn": "022", "oclc": "035"}
_UNIMARC_TAGS = {"isbn": "010", "issn": "011", "oclc": "035"}


def identifiers(draft: EditableMarc, record: Record) -> None:
    """A new number takes the place of a removed one of its scheme, with its binding and price."""
    held = {field: ids for field in draft.fields if (ids := _given(draft, field))}
    kept = {id for ids in held.values() if set(ids) <= set(record.identifiers) for id in ids}
    new = [_field(id, draft.is_unimarc) for id in record.identifiers if id not in kept]
    bodies = {(field.tag, field.body) for field in draft.fields}
    new = [field for field in new if (field.tag, field.body) not in bodies]
    for field in (field for field, ids in held.items() if not kept.issuperset(ids)):
        scheme = field.tag, field.texts("2")
        successor = next((f for f in new if (f.tag, f.texts("2")) == scheme), None)
        at = next(at for at, (code, _) in enumerate(field.subfields) if code == "a")
        field.drop("a")
        if successor:
            new.remove(successor)
            field.subfields.insert(at, successor.subfields[0])
        elif not field.texts("lmyz"):  # Cancelled and linking numbers are not this one.
            draft.remove([field])
    for field in new:
        draft.add(field)


def _given(draft: EditableMarc, field: EditableField) -> tuple[str, ...]:
    return draft.read(field).identifiers if field.tag < "040" else ()


def _field(identifier: str, is_unimarc: bool) -> EditableField:
    scheme, _, value = identifier.partition(":")
    if tag := (_UNIMARC_TAGS if is_unimarc else _MARC21_TAGS).get(scheme):
        return EditableField(tag, "  ", [("a", f"(OCoLC){value}" if scheme == "oclc" else value)])
    tag, indicators = "017" if is_unimarc else "024", "70" if is_unimarc else "7 "
    if scheme == "id":
        return EditableField(tag, f"8{indicators[1]}", [("a", value)])
    return EditableField(tag, indicators, [("a", value), ("2", scheme)])
