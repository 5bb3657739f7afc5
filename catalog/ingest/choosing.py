"""Which source is a file? One if the evidence is overwhelming, a new one if there is none."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from sqlite3 import Connection

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import plain
from catalog.ingest import deletions
from catalog.ingest.comparing import Comparison
from catalog.ingest.export_file import ExportFile
from catalog.ingest.inputs import File
from catalog.ingest.mappings import combined
from catalog.ingest.matches import MatchInput, MatchResult
from catalog.ingest.matching import candidates, match
from catalog.ingest.rows import Rows
from catalog.ingest.thresholds import HANDFUL, is_few, is_most
from catalog.store import sources
from catalog.store.sources import SourceRow

_SOURCES_COMPARED = 5


@dataclass(frozen=True)
class Claim:
    """A source that a file has more in common with than chance would give."""

    source: SourceRow
    export: ExportFile
    """The file as it reads with that source's mapping."""
    matches: MatchResult
    is_certain: bool
    seen: str
    """The evidence, in words."""

    @property
    def strength(self) -> tuple[bool, int, int]:
        return self.is_certain, len(self.matches.identical), len(self.matches.records)


def choose(
    db: Connection, export: ExportFile, given: Mapping[str, str], unnameable: Container[str]
) -> Claim | None:
    """The source to join or, if it is not certain, to ask about. None is for a new source.

    The file is read again for each remembered mapping that would change how it reads. `given` is
    the owner's own mapping, and `unnameable` are sources that no answer could name.
    """
    failure = None
    try:
        _ = export.rows
    except UnreadableError as error:
        failure = error
    names = set(map(plain, export.file.columns))
    by_mapping: defaultdict[tuple[tuple[str, str], ...], list[SourceRow]] = defaultdict(list)
    for source in sources.listed(db):
        mapping = combined(source.profile.mapping, given)
        remembered = set(map(plain, mapping.keys() - given.keys()))
        matters = remembered if failure else remembered & names
        by_mapping[tuple(mapping.items()) if matters else ()].append(source)
    found = []
    for pairs, among in by_mapping.items():
        with suppress(UnreadableError):
            if pairs or not failure:
                found += _claims(db, export.again(dict(pairs)) if pairs else export, among)
    claim = _best(found, unnameable)
    if failure and not claim:
        raise failure
    return claim


def _claims(db: Connection, export: ExportFile, among: Sequence[SourceRow]) -> list[Claim]:
    """Only the sources that have most of the file's titles and ids are compared with it."""
    file, rows = export.file, export.rows
    found = candidates(db, rows)
    deleted = {s.number: deletions.agreements(db, file, s) for s in among}

    def overlap(source: SourceRow) -> tuple[int, int]:
        own = found[source.number]
        return len(own.by_title) + deleted[source.number].total(), len(own.by_id)

    nearest = sorted((s for s in among if any(overlap(s))), key=overlap, reverse=True)
    result = []
    for source in nearest[:_SOURCES_COMPARED]:
        own, size = found[source.number], sources.size(db, source.number)
        if not (own.by_id or deleted[source.number]) and _is_chance(own, rows, size):
            continue
        matches = match(db, rows, file.header, source, own)
        by_id = matches.by_id + deleted[source.number]
        verdicts = [_by_ids(by_id)]
        if file.family in source.profile.columns:
            verdicts.append(_by_content(matches, rows, size))
        if any(verdict is not None for verdict in verdicts):
            seen = _seen(file, source, matches)
            result.append(Claim(source, export, matches, any(verdicts), seen))
    return result


def _is_chance(found: MatchInput, rows: Rows, source_size: int) -> bool:
    """Whether so few titles are shared that comparing the rows would be wasted."""
    shared = sum(title in found.by_title for title in rows.titles)
    return shared < min(len(rows), source_size) // HANDFUL


def _best(found: Sequence[Claim], unnameable: Container[str]) -> Claim | None:
    ranked = sorted(found, key=lambda claim: claim.strength, reverse=True)
    if ranked and ranked[0].is_certain:
        first, *others = ranked
        rivals = [c for c in others if c.source.name not in unnameable and _contests(c, first)]
        if not rivals:
            return first
        seen = f"{first.seen} It repeats the source {rivals[0].source.name!r} too."
        ranked[0] = replace(first, is_certain=False, seen=seen)
    return next((claim for claim in ranked if claim.source.name not in unnameable), None)


def _contests(claim: Claim, first: Claim) -> bool:
    """Whether it is as strong, or has many of the rows that joining the first would add again."""
    doubled = claim.matches.records.keys() - first.matches.records.keys()
    has_others = claim.is_certain and not is_few(len(doubled), len(first.matches.records))
    return claim.strength == first.strength or has_others


def _by_ids(by_id: Counter[Comparison]) -> bool | None:
    """True where ids that meet name the same works, None where they do not, False in between."""
    same, possible, alone = (
        by_id[a] for a in (Comparison.SAME, Comparison.POSSIBLE, Comparison.NONE)
    )
    met = by_id.total()
    if is_most(same, met) and alone < same and is_few(alone, met):
        return True
    return False if is_most(same + possible, met) or not is_few(same, met) else None


def _by_content(matches: MatchResult, rows: Rows, source_size: int) -> bool | None:
    """The same for the rows themselves, as a share of the file or the source, the smaller."""
    same, size = matches.same_items, min(len(rows), source_size)
    if is_most(same, size):
        return True
    if any(rows.ids):  # A few rows with ids of their own are new, whatever they resemble.
        size = max(size, min(HANDFUL, source_size))
    return False if is_most(same + matches.proposed, size) or not is_few(same, size) else None


def _seen(file: File, source: SourceRow, matches: MatchResult) -> str:
    same = len(matches.identical)
    alike = max(matches.same_items + matches.proposed, len(matches.records)) - same
    return (
        f"Of the {file.count:,} records in {file.name}, {same:,} are already in the source"
        f" {source.name!r}, and {alike:,} more resemble one of its records or have its id."
    )
