"""Detects which source a file belongs to: a certain one, one to ask the owner about, or none."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from sqlite3 import Connection

from catalog.errors import UnreadableError
from catalog.formats.crosswalk import column_key
from catalog.ingest import deletions
from catalog.ingest.column_mappings import combined
from catalog.ingest.file_info import FileInfo
from catalog.ingest.linkage.comparison import MatchLevel
from catalog.ingest.linkage.linker import find_candidates, link_rows
from catalog.ingest.linkage.links import LinkCandidates, Links
from catalog.ingest.linkage.rows import Rows
from catalog.ingest.linkage.thresholds import MIN_EVIDENCE, is_few, is_most
from catalog.ingest.record_file import RecordFile
from catalog.store import sources
from catalog.store.sources import SourceRow

_MAX_SOURCES_COMPARED = 5


class _Verdict(Enum):
    """Whether a file belongs to a source."""

    YES = auto()
    UNSURE = auto()
    NO = auto()


@dataclass(frozen=True)
class SourceGuess:
    """A source that a file has more in common with than coincidence would explain."""

    source: SourceRow
    file: RecordFile
    """The file as it reads with that source's mapping."""
    links: Links
    is_certain: bool
    evidence: str
    """A sentence for the owner."""

    @property
    def strength(self) -> tuple[bool, int, int]:
        return self.is_certain, len(self.links.identical), len(self.links.records)


def detect_source(
    db: Connection, file: RecordFile, given: Mapping[str, str], new_sources: Container[str]
) -> SourceGuess | None:
    """The source to join or, if it is not certain, to ask about. None means a new source.

    The file is read again for each remembered mapping that would change how it reads. `given` is
    the owner's own mapping. `new_sources` were made by this import, so a question, which cancels
    the import, cannot offer them.
    """
    failure = None
    try:
        _ = file.rows
    except UnreadableError as error:
        failure = error
    names = set(map(column_key, file.info.columns))
    by_mapping: defaultdict[tuple[tuple[str, str], ...], list[SourceRow]] = defaultdict(list)
    for source in sources.listed(db):
        mapping = combined(source.profile.mapping, given)
        remembered = set(map(column_key, mapping.keys() - given.keys()))
        relevant = remembered if failure else remembered & names
        by_mapping[tuple(mapping.items()) if relevant else ()].append(source)
    guesses = []
    for pairs, compared in by_mapping.items():
        with suppress(UnreadableError):
            if pairs or not failure:
                guesses += _guesses(db, file.remapped(dict(pairs)) if pairs else file, compared)
    guess = _best(guesses, new_sources)
    if failure and not guess:
        raise failure
    return guess


def _guesses(db: Connection, file: RecordFile, compared: Sequence[SourceRow]) -> list[SourceGuess]:
    """Only the sources that share the most titles and ids with the file are linked to it."""
    info, rows = file.info, file.rows
    candidates = find_candidates(db, rows)
    deleted = {s.number: deletions.comparisons(db, info, s) for s in compared}

    def overlap(source: SourceRow) -> tuple[int, int]:
        of_source = candidates[source.number]
        return len(of_source.by_title) + deleted[source.number].total(), len(of_source.by_id)

    nearest = sorted((s for s in compared if any(overlap(s))), key=overlap, reverse=True)
    result = []
    for source in nearest[:_MAX_SOURCES_COMPARED]:
        of_source, size = candidates[source.number], sources.size(db, source.number)
        shares_ids = of_source.by_id or deleted[source.number]
        if not shares_ids and _is_coincidental(of_source, rows, size):
            continue
        links = link_rows(db, rows, info.effective_columns, source, of_source)
        comparisons = links.id_comparisons + deleted[source.number]
        verdicts = [_verdict_by_ids(comparisons)]
        if info.family in source.profile.columns:
            verdicts.append(_verdict_by_content(links, rows, size))
        if any(verdict is not _Verdict.NO for verdict in verdicts):
            evidence = _describe_evidence(info, source, links)
            result.append(SourceGuess(source, file, links, _Verdict.YES in verdicts, evidence))
    return result


def _is_coincidental(candidates: LinkCandidates, rows: Rows, source_size: int) -> bool:
    """Whether so few titles are shared that comparing the rows would be wasted."""
    shared = sum(title in candidates.by_title for title in rows.title_keys)
    return shared < min(len(rows), source_size) // MIN_EVIDENCE


def _best(guesses: Sequence[SourceGuess], new_sources: Container[str]) -> SourceGuess | None:
    ranked = sorted(guesses, key=lambda guess: guess.strength, reverse=True)
    if ranked and ranked[0].is_certain:
        first, *others = ranked
        competitors = [
            c for c in others if c.source.name not in new_sources and _competes(c, first)
        ]
        if not competitors:
            return first
        evidence = f"{first.evidence} It repeats the source {competitors[0].source.name!r} too."
        ranked[0] = replace(first, is_certain=False, evidence=evidence)
    return next((guess for guess in ranked if guess.source.name not in new_sources), None)


def _competes(guess: SourceGuess, first: SourceGuess) -> bool:
    """Whether `guess` is as strong as `first`, or has many rows that `first` would duplicate."""
    doubled = guess.links.records.keys() - first.links.records.keys()
    has_others = guess.is_certain and not is_few(len(doubled), len(first.links.records))
    return guess.strength == first.strength or has_others


def _verdict_by_ids(comparisons: Counter[MatchLevel]) -> _Verdict:
    """Whether the shared ids name the same works."""
    same, possible, unrelated = (
        comparisons[a] for a in (MatchLevel.SAME, MatchLevel.POSSIBLE, MatchLevel.NONE)
    )
    total = comparisons.total()
    if is_most(same, total) and unrelated < same and is_few(unrelated, total):
        return _Verdict.YES
    is_possible = is_most(same + possible, total) or not is_few(same, total)
    return _Verdict.UNSURE if is_possible else _Verdict.NO


def _verdict_by_content(links: Links, rows: Rows, source_size: int) -> _Verdict:
    """Yes if most of the file or the source (the smaller) is shared, and no if few rows are."""
    same, size = links.same_item_count, min(len(rows), source_size)
    if is_most(same, size):
        return _Verdict.YES
    if any(rows.ids):  # A few rows with ids of their own are new, whatever they resemble.
        size = max(size, min(MIN_EVIDENCE, source_size))
    is_possible = is_most(same + links.proposal_count, size) or not is_few(same, size)
    return _Verdict.UNSURE if is_possible else _Verdict.NO


def _describe_evidence(file: FileInfo, source: SourceRow, links: Links) -> str:
    same = len(links.identical)
    alike = max(links.same_item_count + links.proposal_count, len(links.records)) - same
    return (
        f"Of the {file.count:,} records in {file.name}, {same:,} are already in the source"
        f" {source.name!r}, and {alike:,} more resemble one of its records or have its id."
    )
