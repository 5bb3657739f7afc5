"""Writes a corrected publisher, abstract, call number, location or URL into its MARC fields.

The tag that the value was read from is corrected, and so is any other with the same value. A tag
with another value stays, as a Dewey number in 082 does when the call number in 852 is changed or
cleared.
"""

from itertools import zip_longest

from rapidfuzz.distance import LCSseq

from catalog.exports.marc import subfields
from catalog.exports.marc.editable import EditableField, EditableMarc
from catalog.formats.readers.marc.crosswalk import subfield_codes
from catalog.model import cleaning
from catalog.model.record import Record


def publisher(marc: EditableMarc, record: Record) -> None:
    if not _replace(marc, "publisher", record.publisher) and record.publisher:
        imprint = (marc.imprints() or [marc.new_imprint()])[0]
        subfields.rewrite(imprint, "c" if marc.is_unimarc else "b", record.publisher)


def call_number(marc: EditableMarc, record: Record) -> None:
    if not _replace(marc, "call_number", record.call_number):
        _add_to_852(marc, "j" if marc.is_unimarc else "hi", record.call_number)


def location(marc: EditableMarc, record: Record) -> None:
    if not _replace(marc, "location", record.location):
        _add_to_852(marc, "b", record.location)


def abstract(marc: EditableMarc, record: Record) -> None:
    """Each paragraph is a field, since MARC has no line breaks."""
    ((tag, codes),) = subfield_codes("abstract", marc.is_unimarc).items()
    old_texts = {f: given for f in marc.get_fields(tag) if (given := marc.read(f).abstract)}
    paragraphs = list(filter(None, map(str.strip, record.abstract.split("\n"))))
    previous = None
    for field, text in _aligned(old_texts, paragraphs):
        if text is None:
            marc.remove([field] if field else [])
            continue
        if field is None:
            field = marc.add(EditableField(tag, "  ", [("a", text)]))
            if old_texts:
                marc.fields.remove(field)
                index = marc.fields.index(previous) + 1 if previous else _first_index(marc, tag)
                marc.fields.insert(index, field)
        elif text != old_texts[field]:
            field.drop(codes)
            subfields.rewrite(field, codes, text)
        previous = field


def url(marc: EditableMarc, record: Record) -> None:
    """Replace the first URL in 856, which is the one that an import reads, and its repeats."""
    links = [
        (field, index, address)
        for field in marc.get_fields("856")
        for index, (code, text) in enumerate(field.subfields)
        if code == "u" and (address := cleaning.web_address(text))
    ]
    for field, index, address in reversed(links):
        if address == links[0][2]:
            field.subfields[index : index + 1] = [("u", record.url)] if record.url else []
            if not field.texts("u"):
                marc.remove([field])
    if record.url and not links:
        marc.add(EditableField("856", "4 " if marc.is_unimarc else "40", [("u", record.url)]))


def _replace(marc: EditableMarc, name: str, value: str) -> bool:
    """Rewrite the MARC fields that give the record's field `name`. False if there are none."""
    old: set[str] = set()
    for tag, codes in subfield_codes(name, marc.is_unimarc).items():
        old_texts = {
            f: given for f in marc.get_fields(tag) if (given := getattr(marc.read(f), name))
        }
        old = old or set(old_texts.values())
        if not old_texts or set(old_texts.values()) != old:
            continue
        parts = value.split("; ", len(old_texts) - 1) if value else []
        for field, text in _aligned(old_texts, parts, may_add=False):
            if field and text is None:
                marc.clear(field, codes)
            elif field and text and text != old_texts[field]:
                subfields.rewrite(field, codes, text)
    return bool(old)


def _add_to_852(marc: EditableMarc, codes: str, text: str) -> None:
    if text:
        holding = (marc.get_fields("852") or [marc.add(EditableField("852", "  "))])[0]
        subfields.rewrite(holding, codes, text)


def _aligned(
    old_texts: dict[EditableField, str], texts: list[str], *, may_add: bool = True
) -> list[tuple[EditableField | None, str | None]]:
    """Pair fields with new texts, leaving as many as possible unchanged. None pads either side."""
    fields = list(old_texts)
    pairs: list[tuple[EditableField | None, str | None]] = []
    next_field = next_text = 0
    # The last block is empty, and lies at the end of both lists.
    for block in LCSseq.editops(list(old_texts.values()), texts).as_matching_blocks():
        pairs += zip_longest(fields[next_field : block.a], texts[next_text : block.b])
        next_field, next_text = block.a + block.size, block.b + block.size
        pairs += zip(fields[block.a : next_field], texts[block.b : next_text], strict=True)
    return pairs if may_add or len(pairs) == len(fields) else list(zip_longest(fields, texts))


def _first_index(marc: EditableMarc, tag: str) -> int:
    return next(index for index, field in enumerate(marc.fields) if field.tag == tag)
