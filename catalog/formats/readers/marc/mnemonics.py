"""Decodes MARCMaker's character mnemonics, such as `{aelig}` and `{acute}`, to Unicode."""

import re
import unicodedata

_LETTERS = {
    "AElig": "Æ", "aelig": "æ", "OElig": "Œ", "oelig": "œ", "Dstrok": "Đ", "dstrok": "đ",
    "Lstrok": "Ł", "lstrok": "ł", "Ostrok": "Ø", "ostrok": "ø", "Ohorn": "Ơ", "ohorn": "ơ",
    "Uhorn": "Ư", "uhorn": "ư", "THORN": "Þ", "thorn": "þ", "eth": "ð", "inodot": "ı",
    "szlig": "ß", "softsign": "ʹ", "hardsign": "ʺ", "mllhring": "ʻ", "mlrhring": "ʼ",
    "middot": "·", "flat": "♭", "sharp": "♯", "reg": "®", "copy": "©", "phono": "℗", "deg": "°",
    "plusmn": "±", "pound": "£", "euro": "€", "scriptl": "ℓ", "iexcl": "¡", "iquest": "¿",
    "dollar": "$", "bsol": "\\", "lcub": "{", "rcub": "}", "0A": "\n", "0D": "\r",
}  # fmt: skip
_ACCENTS = {
    "grave": 0x300, "acute": 0x301, "circ": 0x302, "tilde": 0x303, "macr": 0x304, "breve": 0x306,
    "dot": 0x307, "uml": 0x308, "hooka": 0x309, "ring": 0x30A, "dblac": 0x30B, "caron": 0x30C,
    "candra": 0x310, "commaa": 0x313, "rcommaa": 0x315, "rcedil": 0x31C, "dotb": 0x323,
    "dbldotb": 0x324, "ringb": 0x325, "commab": 0x326, "cedil": 0x327, "ogon": 0x328,
    "breveb": 0x32E, "under": 0x332, "dblunder": 0x333, "llig": 0xFE20, "rlig": 0xFE21,
    "ldbltil": 0xFE22, "rdbltil": 0xFE23,
}  # fmt: skip

_ACCENT = rf"\{{(?:{'|'.join(_ACCENTS)})\}}"
_ACCENTS_THEN_LETTER = re.compile(rf"((?:{_ACCENT})+)(\{{\w+\}}|[^\x1f])")
_MNEMONIC = re.compile(r"\{(\w+)\}")
_CHARACTERS = _LETTERS | {name: chr(code) for name, code in _ACCENTS.items()}


def decode_mnemonics(text: str) -> str:
    """An accent precedes its letter, as in MARC-8. An unknown mnemonic is left as it is."""
    text, accents = _ACCENTS_THEN_LETTER.subn(r"\2\1", text)
    text = _MNEMONIC.sub(lambda found: _CHARACTERS.get(found[1], found[0]), text)
    return unicodedata.normalize("NFC", text) if accents else text
