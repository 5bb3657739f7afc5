"""Recognises the columns and values by which a source marks a record as deleted or suppressed."""

import re
from collections.abc import Mapping

from catalog.model.record import RecordStatus

Flag = Mapping[str, RecordStatus]
"""The status that each value of a column sets. Values are in lower case."""

DATE = "a date"
"""Stands for any date, as in a column that says when each record was withdrawn."""
_DATE = re.compile(
    r"(?:[12]\d{3}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]\w+[-/. ](?:19|20)?\d\d)(?:[ t].*)?"
)

_TRUE = (
    *("1", "1.0", "-1", "true", "t", "yes", "y", "x", "✓", "✔", "checked", "on"),
    *("ja", "j", "oui", "si", "sí", "sì", "sim", "wahr", "vrai", "verdadero"),
    *("deleted", "suppressed", "withdrawn", DATE),
)
"""PostgreSQL writes `t`, Access `-1`, and Excel "true" in the language that it runs in."""
_DELETED: Flag = dict.fromkeys(_TRUE, "deleted")
_SUPPRESSED: Flag = dict.fromkeys(_TRUE, "suppressed")
_SUPPRESSING = """
    suppress suppressed issuppressed suppression suppressflag suppressedflag recordsuppressed
    opacsuppress opacsuppressed opacsuppression suppressinopac suppressedinopac suppressfromopac
    suppressedfromopac discoverysuppress suppressfromdiscovery suppressedfromdiscovery
    withdraw withdrawn iswithdrawn withdrawnflag withdrawnstatus wthdrawn
    withdrawnon withdrawndate datewithdrawn 942n 999fft
"""
_DELETING = """
    delete deleted isdeleted deleteflag deletedflag recorddeleted markeddeleted deletedon deletedat
"""

FLAGS: dict[str, Flag] = {
    **dict.fromkeys(_SUPPRESSING.split(), _SUPPRESSED),
    **dict.fromkeys(_DELETING.split(), _DELETED),
    "leader05": {"d": "deleted"},
    "action": {"withdraw": "suppressed", "expunge": "deleted"},  # DSpace's batch editing.
}
"""The visibility flags by column name, without case or punctuation."""


def status_of(flag: Flag, value: str) -> RecordStatus:
    return flag.get(DATE if _DATE.fullmatch(value.lower()) else value.lower(), "")
