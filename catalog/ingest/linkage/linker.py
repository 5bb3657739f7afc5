"""Links a file's rows to one source's records: identical rows first, then by id, then content."""

from collections import defaultdict
from collections.abc import Collection
from sqlite3 import Connection

from catalog.ingest.linkage.by_content import ContentLinker
from catalog.ingest.linkage.by_id import link_by_id
from catalog.ingest.linkage.features import SharedColumns
from catalog.ingest.linkage.links import LinkCandidates, Links
from catalog.ingest.linkage.rows import Rows
from catalog.store import match_keys, records
from catalog.store.sources import ColumnFields, SourceRow


def find_candidates(db: Connection, rows: Rows) -> defaultdict[int, LinkCandidates]:
    """The records that have some row's id or title key, by source number."""
    by_source: defaultdict[int, LinkCandidates] = defaultdict(LinkCandidates)
    for id, source, number in records.with_source_ids(db, set(rows.ids)):
        by_source[source].by_id[id].append(number)
    for title, source, number in match_keys.with_titles(db, set(rows.title_keys)):
        by_source[source].by_title[title].append(number)
    return by_source


def link_rows(
    db: Connection,
    rows: Rows,
    columns: ColumnFields,
    source: SourceRow,
    candidates: LinkCandidates,
    is_complete: bool = False,
    reserved: Collection[int] = (),
) -> Links:
    """`is_complete` is the owner's word that the file is all of the source.

    `reserved` are records that another file of the same import has, and that no guess may change.
    """
    links = Links(known_ids=candidates.by_id)
    for position, (id, digest) in enumerate(zip(rows.ids, rows.digests, strict=True)):
        may_be_stored = position not in rows.repeats and (not id or id in candidates.by_id)
        if may_be_stored and (number := records.with_digest(db, source.number, id, digest)):
            links.records[position] = number
    links.identical = set(links.records)
    ids_are_valid = link_by_id(db, rows, candidates, source, links)
    links.same_item_count = sum(not rows.ids[row] or not ids_are_valid for row in links.identical)
    shared = SharedColumns.of(columns, source.profile.known_columns, with_ids=ids_are_valid)
    ContentLinker(db, rows, source.number, shared, links, is_complete, reserved).run(candidates)
    return links
