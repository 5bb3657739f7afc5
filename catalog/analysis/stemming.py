"""Snowball stemmers by language code."""

import threading
from typing import Any

import Stemmer

STEMMED_LANGUAGES = {
    "en": "english", "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german",
    "el": "greek", "es": "spanish", "eu": "basque", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish",
    "ta": "tamil", "tr": "turkish", "yi": "yiddish", "cs": "czech", "eo": "esperanto",
    "et": "estonian", "fa": "persian", "pl": "polish",
}  # fmt: skip

# A stemmer object is not safe to share between threads.
_thread_local = threading.local()


def stemmer(language: str) -> Any:
    """An object with `stemWord` and `stemWords`."""
    stemmers = _thread_local.__dict__
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(STEMMED_LANGUAGES[language], 0)
    return stemmers[language]
