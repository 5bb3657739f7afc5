"""Computes `ANALYSIS_VERSION`, which changes whenever text might be analysed differently."""

import unicodedata
from hashlib import blake2b
from pathlib import Path

import regex
import Stemmer


def _version() -> str:
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    libraries = Stemmer.version(), regex.__version__, unicodedata.unidata_version
    return blake2b("\0".join([*sources, *libraries]).encode(), digest_size=8).hexdigest()


ANALYSIS_VERSION = _version()
"""A hash of this package's source and its libraries' versions, so nobody has to raise a number."""
