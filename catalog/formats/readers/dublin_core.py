"""Dublin Core XML, in OAI-PMH replies or by itself."""

import re
from collections.abc import Iterable, Iterator

from catalog.formats import cleaning, identifiers
from catalog.formats.crosswalk import Crosswalk, Entry
from catalog.formats.elements import Element, local_name, records
from catalog.formats.files import InputFile
from catalog.formats.kinds import kind_name
from catalog.reports import Notice, Reject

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
        "type": lambda types: kind_name([re.split("[/:]", name)[-1] for name in types]),
        "identifier": identifiers.recognised,
    },
)
_DEPOSIT_NOTE = re.compile(r"(?:Submitted|Approved for entry into archive) by |Made available in ")


def read(file: InputFile) -> Iterator[Entry]:
    name = "record" if re.search(r"<(\w+:)?record[\s>]", file.opening) else "dc"
    for found in records(file, name):
        if isinstance(found, Reject):
            yield found
            continue
        place, record, text = found
        header = record.find("{*}header")
        id = "" if header is None else header.findtext("{*}identifier", "")
        if header is not None and header.get("status") == "deleted":
            yield Notice(place, f"left out, since the repository has deleted {id}")
        else:
            metadata = record.find("{*}metadata")
            cells = cells_of((record if metadata is None else metadata).iter())
            yield file.mapper.read({**cells, "id": id}, DUBLIN_CORE, place, text)


def cells_of(elements: Iterable[Element]) -> dict[str, list[str]]:
    cells: dict[str, list[str]] = {}
    for element in elements:
        if text := (element.text or "").strip():
            if len(element):  # Such as a word in italics.
                text = "".join(map(str, element.itertext()))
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
