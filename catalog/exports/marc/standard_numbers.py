"""Writes corrected ISBNs, ISSNs, DOIs and other identifiers into MARC, keeping unchanged ones."""

from catalog.exports.marc.editable import EditableField, EditableMarc
from catalog.model.record import Record

_MARC21_TAGS = {"lccn": "010", "isbn": "020", "issn": "022", "oclc": "035"}
_UNIMARC_TAGS = {"isbn": "010", "issn": "011", "oclc": "035"}


def identifiers(marc: EditableMarc, record: Record) -> None:
    """A new number replaces a removed one of its scheme, and keeps its qualifier and price."""
    ids_by_field = {field: ids for field in marc.fields if (ids := _identifiers_in(marc, field))}
    kept = {
        id for ids in ids_by_field.values() if set(ids) <= set(record.identifiers) for id in ids
    }
    new = [_field(id, marc.is_unimarc) for id in record.identifiers if id not in kept]
    bodies = {(field.tag, field.body) for field in marc.fields}
    new = [field for field in new if (field.tag, field.body) not in bodies]
    for field in (field for field, ids in ids_by_field.items() if not kept.issuperset(ids)):
        scheme = field.tag, field.texts("2")
        replacement = next((f for f in new if (f.tag, f.texts("2")) == scheme), None)
        index = next(index for index, (code, _) in enumerate(field.subfields) if code == "a")
        field.drop("a")
        if replacement:
            new.remove(replacement)
            field.subfields.insert(index, replacement.subfields[0])
        elif not field.texts("lmyz"):  # Cancelled and linking numbers are not this one.
            marc.remove([field])
    for field in new:
        marc.add(field)


def _identifiers_in(marc: EditableMarc, field: EditableField) -> tuple[str, ...]:
    return marc.read(field).identifiers if field.tag < "040" else ()


def _field(identifier: str, is_unimarc: bool) -> EditableField:
    scheme, _, value = identifier.partition(":")
    if tag := (_UNIMARC_TAGS if is_unimarc else _MARC21_TAGS).get(scheme):
        return EditableField(tag, "  ", [("a", f"(OCoLC){value}" if scheme == "oclc" else value)])
    tag, indicators = "017" if is_unimarc else "024", "70" if is_unimarc else "7 "
    if scheme == "id":
        return EditableField(tag, f"8{indicators[1]}", [("a", value)])
    return EditableField(tag, indicators, [("a", value), ("2", scheme)])
