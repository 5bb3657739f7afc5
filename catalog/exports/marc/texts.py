"""Corrects the publisher, abstract, shelf mark and link, in the tags that they were read from.

Another tag that says the same is corrected too. One that says something else stays, as a Dewey
number in 082 does when the shelf mark in 852 is changed or cleared.
"""

from difflib import SequenceMatcher
from itertools import zip_longest

from catalog.exports.marc import subfields
from catalog.exports.marc.draft import EditableField, EditableMarc
from catalog.formats.readers.marc.fields import subfield_codes
from catalog.model import cleaning
from catalog.model.record import Record


def publisher(draft: EditableMarc, record: Record) -> None:
    if not _replace(draft, "publisher", record.publisher) and record.publisher:
        imprint = (draft.imprints() or [draft.new_imprint()])[0]
        subfields.rewrite(imprint, "c" if draft.is_unimarc else "b", record.publisher)


def call_number(draft: EditableMarc, record: Record) -> None:
    if not _replace(draft, "call_number", record.call_number):
        _shelve(draft, "j" if draft.is_unimarc else "hi", record.call_number)


def location(draft: EditableMarc, record: Record) -> None:
    if not _replace(draft, "location", record.location):
        _shelve(draft, "b", record.location)


def abstract(draft: EditableMarc, record: Record) -> None:
    """Each paragraph is a field, since MARC has no line breaks."""
    ((tag, codes),) = subfield_codes("abstract", draft.is_unimarc).items()
    held = {f: given for f in draft.tagged(tag) if (given := draft.read(f).abstract)}
    paragraphs = list(filter(None, map(str.strip, record.abstract.split("\n"))))
    previous = None
    for field, text in _aligned(held, paragraphs):
        if text is None:
            draft.remove([field] if field else [])
            continue
        if field is None:
            field = draft.add(EditableField(tag, "  ", [("a", text)]))
            if held:
                draft.fields.remove(field)
                at = draft.fields.index(previous) + 1 if previous else _first(draft, tag)
                draft.fields.insert(at, field)
        elif text != held[field]:
            field.drop(codes)
            subfields.rewrite(field, codes, text)
        previous = field


def url(draft: EditableMarc, record: Record) -> None:
    """Of several links, the first is the record's."""
    links = [
        (field, at, address)
        for field in draft.tagged("856")
        for at, (code, text) in enumerate(field.subfields)
        if code == "u" and (address := cleaning.web_address(text))
    ]
    for field, at, address in reversed(links):
        if address == links[0][2]:
            field.subfields[at : at + 1] = [("u", record.url)] if record.url else []
            if not field.texts("u"):
                draft.remove([field])
    if record.url and not links:
        draft.add(EditableField("856", "4 " if draft.is_unimarc else "40", [("u", record.url)]))


def _replace(draft: EditableMarc, name: str, value: str) -> bool:
    """Says whether any field held the old value."""
    old: set[str] = set()
    for tag, codes in subfield_codes(name, draft.is_unimarc).items():
        held = {f: given for f in draft.tagged(tag) if (given := getattr(draft.read(f), name))}
        old = old or set(held.values())
        if not held or set(held.values()) != old:
            continue
        parts = value.split("; ", len(held) - 1) if value else []
        for field, text in _aligned(held, parts, may_add=False):
            if field and text is None:
                draft.clear(field, codes)
            elif field and text and text != held[field]:
                subfields.rewrite(field, codes, text)
    return bool(old)


def _shelve(draft: EditableMarc, codes: str, text: str) -> None:
    if text:
        holding = (draft.tagged("852") or [draft.add(EditableField("852", "  "))])[0]
        subfields.rewrite(holding, codes, text)


def _aligned(
    held: dict[EditableField, str], texts: list[str], *, may_add: bool = True
) -> list[tuple[EditableField | None, str | None]]:
    """Pairs fields with their new texts, so that as many as possible keep their own."""
    fields = list(held)
    blocks = SequenceMatcher(None, list(held.values()), texts, autojunk=False).get_opcodes()
    pairs = [pair for _, a, b, c, d in blocks for pair in zip_longest(fields[a:b], texts[c:d])]
    return pairs if may_add or len(pairs) == len(fields) else list(zip_longest(fields, texts))


def _first(draft: EditableMarc, tag: str) -> int:
    return next(at for at, field in enumerate(draft.fields) if field.tag == tag)
