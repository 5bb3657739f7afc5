"""The columns by which a source says that a record is not public."""

from collections.abc import Mapping
from typing import Literal

Status = Literal["", "deleted", "suppressed"]
Flag = Mapping[str, Status]
"""The status that each value of a column sets. Values are in lower case."""

_TRUE = ("1", "1.0", "-1", "true", "t", "yes", "y", "x")
"""PostgreSQL writes `t`, and Access `-1`."""
_DELETED: Flag = dict.fromkeys(_TRUE, "deleted")
_SUPPRESSED: Flag = dict.fromkeys(_TRUE, "suppressed")
_SUPPRESSING = """
    suppress suppressed issuppressed suppression suppressflag suppressedflag recordsuppressed
    opacsuppress opacsuppressed opacsuppression suppressinopac suppressedinopac suppressfromopac
    suppressedfromopac discoverysuppress suppressfromdiscovery suppressedfromdiscovery
    withdraw withdrawn iswithdrawn withdrawnflag withdrawnstatus wthdrawn 942n 999fft
"""
_DELETING = "delete deleted isdeleted deleteflag deletedflag recorddeleted markeddeleted"

FLAGS: dict[str, Flag] = {
    **dict.fromkeys(_SUPPRESSING.split(), _SUPPRESSED),
    **dict.fromkeys(_DELETING.split(), _DELETED),
    "leader05": {"d": "deleted"},
    "action": {"withdraw": "suppressed", "expunge": "deleted"},  # DSpace's batch editing.
}
"""By the column's name, without case or punctuation."""
