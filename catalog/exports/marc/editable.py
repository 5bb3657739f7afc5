"""A mutable MARC record and field, split into subfields, that keep their 880 links consistent."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.crosswalk import is_unimarc, record_of
from catalog.formats.readers.marc.record import SUBFIELD, MarcRecord
from catalog.model.record import Record

Subfields = list[tuple[str, str]]
"""Pairs of subfield code and value."""

_CONTROL_CODES = "0123456789"


@dataclass(eq=False)
class EditableField:
    tag: str
    head: str
    """What precedes the subfields: a data field's indicators, or a control field's data."""
    subfields: Subfields = field(default_factory=list)

    @property
    def body(self) -> str:
        return self.head + "".join(f"{SUBFIELD}{code}{text}" for code, text in self.subfields)

    @property
    def linkage(self) -> str:
        """The tag and occurrence number in `$6`, which pair a field with its 880."""
        return "".join(self.texts("6")[:1])[:6]

    @property
    def qualified_tag(self) -> str:
        """The tag, or for an 880 also the tag that it is linked to, as in `880-245`."""
        return f"880-{self.linkage[:3]}" if self.tag == "880" else self.tag

    def texts(self, codes: str) -> list[str]:
        return [text for code, text in self.subfields if code in codes]

    def drop(self, codes: str) -> None:
        self.subfields = [pair for pair in self.subfields if pair[0] not in codes]

    def relink(self, linkage: str) -> None:
        self.subfields = [(c, linkage + t[6:] if c == "6" else t) for c, t in self.subfields]


class EditableMarc:
    def __init__(self, marc: MarcRecord) -> None:
        self.leader, self.is_unimarc = marc.leader, is_unimarc(marc)
        self.fields = []
        for tag, body in marc.fields:
            head, *parts = body.split(SUBFIELD)
            self.fields.append(
                EditableField(tag, head, [(part[0], part[1:]) for part in parts if part])
            )
        self._mapper = Mapper()
        self._linked_pairs = [
            (regular, alternate)
            for alternate in self.get_fields("880")
            for regular in self.get_fields(alternate.linkage[:3])
            if regular.linkage == f"880{alternate.linkage[3:]}"
        ]

    def get_fields(self, *tags: str) -> list[EditableField]:
        return [field for field in self.fields if field.tag in tags or field.qualified_tag in tags]

    def imprints(self) -> list[EditableField]:
        """The statements of publication, and not of distribution, manufacture or copyright."""
        fields = self.get_fields("210", "214") if self.is_unimarc else self.get_fields("260", "264")
        return [f for f in fields if f.tag in ("210", "260") or f.head[1:2] not in ("2", "3", "4")]

    def new_imprint(self) -> EditableField:
        return self.add(
            EditableField("210", "  ") if self.is_unimarc else EditableField("264", " 1")
        )

    def read(self, field: EditableField) -> Record:
        """The record that an import would make of this field alone."""
        title = "200" if self.is_unimarc else "245", f"00{SUBFIELD}aTitle"
        found = record_of(MarcRecord("", [(field.tag, field.body), title]), "", self._mapper)
        return found if isinstance(found, Record) else Record()

    def add(self, field: EditableField) -> EditableField:
        """Insert the field after the last with its tag, or else with the nearest lower tag."""
        lower = ((f.tag, index) for index, f in enumerate(self.fields, 1) if f.tag <= field.tag)
        self.fields.insert(max(lower, default=("", 0))[1], field)
        return field

    def retag(self, field: EditableField, tag: str) -> None:
        self.remove([field])
        field.tag = tag
        self.add(field)

    def remove(self, fields: Iterable[EditableField]) -> None:
        removed = set(fields)
        self.fields = [field for field in self.fields if field not in removed]

    def clear(self, field: EditableField, codes: str) -> None:
        """Drop the subfields, and the field too if only control subfields are left."""
        field.drop(codes)
        if all(code in _CONTROL_CODES for code, _ in field.subfields):
            self.remove([field])

    def finished(self) -> MarcRecord:
        """The edited record, with each `$6` updated for fields that were removed or retagged."""
        for regular, alternate in self._linked_pairs:
            if alternate not in self.fields:
                regular.drop("6")
            else:
                alternate.relink(
                    regular.tag + (alternate.linkage[3:] if regular in self.fields else "-00")
                )
        return MarcRecord(self.leader, [(field.tag, field.body) for field in self.fields])
