"""Puts new text in some of a field's subfields, and keeps their codes and punctuation."""

from catalog.exports.marc.draft import EditableField, Subfields
from catalog.model import cleaning


def text_in(field: EditableField, codes: str) -> str:
    return cleaning.line(cleaning.unpunctuated(" ".join(field.texts(codes))))


def rewrite(field: EditableField, codes: str, text: str, *, keep_mark: bool = True) -> None:
    """Subfields that the text still starts or ends with stay, and the first other takes the rest.

    The mark before the next subfield stays too, as in `$aMoss /$cby Ilse Varga`.
    """
    places = [at for at, (code, _) in enumerate(field.subfields) if code in codes]
    if not places:
        _insert(field, codes[0], text)
        return
    old = [(field.subfields[at][0], cleaning.line(field.subfields[at][1])) for at in places]
    last = old[-1][1]
    mark = last[len(cleaning.unpunctuated(last)) :] if keep_mark else ""
    if cleaning.unpunctuated(text + mark) != text or (mark == "." and text[-1] in "?!-"):
        mark = mark.lstrip(".")
    old[-1] = old[-1][0], cleaning.unpunctuated(last) + mark
    new = _spread(old, text + mark, codes[0])
    if len(new) == len(old):
        for at, pair in zip(places, new, strict=True):
            field.subfields[at] = pair
    else:
        field.drop(codes)
        field.subfields[places[0] : places[0]] = new


def split(field: EditableField, code: str, mark: str, next_code: str) -> None:
    """Starts a subfield after the first `mark`, unless the field has one with that code."""
    for at, (given, text) in enumerate(field.subfields):
        front, found, back = text.partition(f"{mark} ")
        if given == code and found and front and back and not field.texts(next_code):
            field.subfields[at : at + 1] = [(code, front + mark), (next_code, back)]


def _spread(old: Subfields, text: str, first_code: str) -> Subfields:
    changed, front, back = list(old), Subfields(), Subfields()
    while len(changed) > 1 and text.startswith(f"{changed[0][1]} "):
        front.append(changed.pop(0))
        text = text[len(front[-1][1]) + 1 :]
    while len(changed) > 1 and text.endswith(f" {changed[-1][1]}"):
        back.insert(0, changed.pop())
        text = text[: -len(back[0][1]) - 1]
    return [*front, (changed[0][0] if front else first_code, text), *back]


def _insert(field: EditableField, code: str, text: str) -> None:
    """Before the first subfield whose letter comes later."""
    later = (at for at, (other, _) in enumerate(field.subfields) if other > code)
    field.subfields.insert(next(later, len(field.subfields)), (code, text))
