"""Rewrites the text in a MARC field's subfields, keeping their codes and ISBD punctuation."""

from catalog.exports.marc.editable import EditableField, Subfields
from catalog.model import cleaning


def text_in(field: EditableField, codes: str) -> str:
    return cleaning.line(cleaning.unpunctuated(" ".join(field.texts(codes))))


def rewrite(field: EditableField, codes: str, text: str, *, keep_punctuation: bool = True) -> None:
    """Replace the text of the subfields with these codes.

    Subfields that the new text still starts or ends with are kept, and the first other one takes
    the rest. The punctuation before the next subfield is kept too: `$aMoss /$cby Ilse Varga`.
    """
    indices = [index for index, (code, _) in enumerate(field.subfields) if code in codes]
    if not indices:
        _insert(field, codes[0], text)
        return
    old = [
        (field.subfields[index][0], cleaning.line(field.subfields[index][1])) for index in indices
    ]
    last = old[-1][1]
    punctuation = last[len(cleaning.unpunctuated(last)) :] if keep_punctuation else ""
    if cleaning.unpunctuated(text + punctuation) != text or (
        punctuation == "." and text[-1] in "?!-"
    ):
        punctuation = punctuation.lstrip(".")
    old[-1] = old[-1][0], cleaning.unpunctuated(last) + punctuation
    new = _distribute(old, text + punctuation, codes[0])
    if len(new) == len(old):
        for index, pair in zip(indices, new, strict=True):
            field.subfields[index] = pair
    else:
        field.drop(codes)
        field.subfields[indices[0] : indices[0]] = new


def split(field: EditableField, code: str, punctuation: str, next_code: str) -> None:
    """Start subfield `next_code` after the first `punctuation`, unless the field has one."""
    for index, (given, text) in enumerate(field.subfields):
        front, found, back = text.partition(f"{punctuation} ")
        if given == code and found and front and back and not field.texts(next_code):
            field.subfields[index : index + 1] = [(code, front + punctuation), (next_code, back)]


def _distribute(old: Subfields, text: str, first_code: str) -> Subfields:
    changed, front, back = list(old), Subfields(), Subfields()
    while len(changed) > 1 and text.startswith(f"{changed[0][1]} "):
        front.append(changed.pop(0))
        text = text[len(front[-1][1]) + 1 :]
    while len(changed) > 1 and text.endswith(f" {changed[-1][1]}"):
        back.insert(0, changed.pop())
        text = text[: -len(back[0][1]) - 1]
    return [*front, (changed[0][0] if front else first_code, text), *back]


def _insert(field: EditableField, code: str, text: str) -> None:
    """Insert a subfield before the first one whose code sorts later."""
    later = (index for index, (other, _) in enumerate(field.subfields) if other > code)
    field.subfields.insert(next(later, len(field.subfields)), (code, text))
