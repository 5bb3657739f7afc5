"""Reads Dublin Core XML records, alone or in OAI-PMH responses."""

import re
from collections.abc import Iterable, Iterator

from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.input_file import InputFile
from catalog.formats.mapper import Mapper
from catalog.formats.readers import oai
from catalog.formats.readers.marc import text_formats
from catalog.formats.work_types import type_name
from catalog.formats.xml_parsing import Element, XmlRecord, local_name, text_of
from catalog.model import cleaning, identifiers

DUBLIN_CORE = Crosswalk(
    {
        "source_id": "id",
        "title": "title",
        "authors": "creator, contributor",
        "year": "issued, date, created",
        "subjects": "subject",
        "abstract": "abstract, description",
        "text": "text",
        "languages": "language",
        "type": "type",
        "publisher": "publisher",
        "identifiers": "identifier",
        "url": "url",
    },
    {
        # Repositories list the day of deposit first, and publication comes no later.
        "date": lambda dates: min(filter(None, map(cleaning.year, dates)), default=None),
        "description": lambda parts: cleaning.without_markup("\n".join(parts)),
        "type": lambda types: type_name([re.split("[/:]", name)[-1] for name in types]),
        "identifier": identifiers.recognised,
    },
)
_DEPOSIT_NOTE = re.compile(r"(?:Submitted|Approved for entry into archive) by |Made available in ")


def read(file: InputFile) -> Iterator[Entry]:
    name = "record" if re.search(r"<(\w+:)?record[\s>]", file.head_text) else "dc"
    return oai.read(file, name, _record)


def _record(xml_record: XmlRecord, identifier: str, mapper: Mapper) -> Entry:
    metadata = next(xml_record.element.iterchildren("{*}metadata"), xml_record.element)
    cells = cells_of(metadata.iter())
    if "subfield" in cells or "controlfield" in cells:
        # A MARCXML response that starts with many deletions is detected as Dublin Core.
        return text_formats.from_xml(xml_record, identifier, mapper)
    return mapper.read({**cells, "id": identifier}, DUBLIN_CORE, xml_record.place, xml_record.text)


def _opens_with_markup(element: Element) -> bool:
    """Whether it is a field that starts with markup: `<title><i>Carex</i> bogs</title>`."""
    if not any((child.tail or "").strip() for child in element):
        return False
    return not any(DUBLIN_CORE.rule(local_name(inner)) for inner in element.iterdescendants())


def cells_of(elements: Iterable[Element]) -> dict[str, list[str]]:
    """The texts of Dublin Core elements, by local name."""
    cells: dict[str, list[str]] = {}
    for element in elements:
        text = (element.text or "").strip()
        if len(element) and (text or _opens_with_markup(element)):
            text = text_of(element).strip()
        if text:
            if "\n" in text:
                text = cleaning.rejoined(text, " ")
            name = local_name(element)
            if name == "identifier" and text.startswith("http") and "url" not in cells:
                cells["url"] = [text]
            elif name == "identifier" and not {"ISBN", "isbn"}.isdisjoint(element.values()):
                text = f"ISBN {text}"
            elif name == "description" and _DEPOSIT_NOTE.match(text):
                name = "provenance"  # DSpace names the depositor and their address here.
            cells.setdefault(name, []).append(text)
    return cells
