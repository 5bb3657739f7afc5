"""A MARC record that is being edited, with its fields split into subfields."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.fields import is_unimarc, record_of
from catalog.formats.readers.marc.model import SUBFIELD, Marc
from catalog.model.record import Record

Subfields = list[tuple[str, str]]
"""Codes and texts."""

_CONTROL_CODES = "0123456789"


@dataclass(eq=False)
class EditableField:
    tag: str
    head: str
    """The indicators, or a control field's text."""
    subfields: Subfields = field(default_factory=list)

    @property
    def body(self) -> str:
        return self.head + "".join(f"{SUBFIELD}{code}{text}" for code, text in self.subfields)

    @property
    def link(self) -> str:
        """The tag and occurrence number in `$6`, which pair a field with its 880."""
        return "".join(self.texts("6")[:1])[:6]

    @property
    def role(self) -> str:
        """The tag or, for an 880, the tag that it stands for, as in `880-245`."""
        return f"880-{self.link[:3]}" if self.tag == "880" else self.tag

    def texts(self, codes: str) -> list[str]:
        return [text for code, text in self.subfields if code in codes]

    def drop(self, codes: str) -> None:
        self.subfields = [pair for pair in self.subfields if pair[0] not in codes]

    def relink(self, link: str) -> None:
        self.subfields = [(c, link + t[6:] if c == "6" else t) for c, t in self.subfields]


class EditableMarc:
    def __init__(self, marc: Marc) -> None:
        self.leader, self.is_unimarc = marc.leader, is_unimarc(marc)
        self.fields = []
        for tag, body in marc.fields:
            head, *parts = body.split(SUBFIELD)
            self.fields.append(
                EditableField(tag, head, [(part[0], part[1:]) for part in parts if part])
            )
        self._mapper = Mapper()
        self._pairs = [
            (regular, other)
            for other in self.tagged("880")
            for regular in self.tagged(other.link[:3])
            if regular.link == f"880{other.link[3:]}"
        ]

    def tagged(self, *tags: str) -> list[EditableField]:
        return [field for field in self.fields if field.tag in tags or field.role in tags]

    def imprints(self) -> list[EditableField]:
        """The statements of publication, and not of distribution, manufacture or copyright."""
        fields = self.tagged("210", "214") if self.is_unimarc else self.tagged("260", "264")
        return [f for f in fields if f.tag in ("210", "260") or f.head[1:2] not in ("2", "3", "4")]

    def new_imprint(self) -> EditableField:
        return self.add(
            EditableField("210", "  ") if self.is_unimarc else EditableField("264", " 1")
        )

    def read(self, field: EditableField) -> Record:
        """What an import takes from this field alone."""
        title = "200" if self.is_unimarc else "245", f"00{SUBFIELD}aTitle"
        found = record_of(Marc("", [(field.tag, field.body), title]), "", self._mapper)
        return found if isinstance(found, Record) else Record()

    def add(self, field: EditableField) -> EditableField:
        """It goes after the last field with its tag, or else with the nearest lower one."""
        lower = ((f.tag, at) for at, f in enumerate(self.fields, 1) if f.tag <= field.tag)
        self.fields.insert(max(lower, default=("", 0))[1], field)
        return field

    def retag(self, field: EditableField, tag: str) -> None:
        self.remove([field])
        field.tag = tag
        self.add(field)

    def remove(self, fields: Iterable[EditableField]) -> None:
        gone = set(fields)
        self.fields = [field for field in self.fields if field not in gone]

    def clear(self, field: EditableField, codes: str) -> None:
        """Drops the subfields, and the field too if only links and control data are left."""
        field.drop(codes)
        if all(code in _CONTROL_CODES for code, _ in field.subfields):
            self.remove([field])

    def finished(self) -> Marc:
        """No `$6` points to a field that is gone, or to a tag that has changed."""
        for regular, other in self._pairs:
            if other not in self.fields:
                regular.drop("6")
            else:
                other.relink(regular.tag + (other.link[3:] if regular in self.fields else "-00"))
        return Marc(self.leader, [(field.tag, field.body) for field in self.fields])
