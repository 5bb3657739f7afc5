"""Converts between language names, ISO 639 codes and MARC language codes.

The ISO 639 tables are slow to load, so they are imported on first use.
"""

import re
from functools import lru_cache

_NO_LANGUAGE = {"und", "zxx", "mis"}


@lru_cache(maxsize=1024)
def language_code(given: str) -> str:
    """`English`, `eng` and `en-GB` are all `en`. What ISO 639 does not know stays as it is."""
    from iso639 import Lang, is_language

    bare = re.sub(r"[-_]\w+$|\.$", "", given)
    for spelling in (given.lower(), given.title(), bare.lower(), bare.title()):
        if is_language(spelling):
            language = Lang(spelling)
            code = language.pt1 or language.pt3 or language.pt2b or given
            return "" if code in _NO_LANGUAGE else code
    return given


@lru_cache(maxsize=1024)
def language_name(code: str) -> str:
    """The English name, without ISO's qualifiers in brackets."""
    from iso639 import Lang, is_language

    return Lang(code).name.split(" (")[0] if is_language(code) else code


def marc_language(code: str) -> str:
    """MARC's three letters, or nothing for a language that it has no code for."""
    from iso639 import Lang, is_language

    return Lang(code).pt2b if is_language(code) else ""
