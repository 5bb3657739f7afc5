"""`Mapper`: caches each header's column mapping, with `--map` on top, and lists columns seen."""

from collections.abc import Mapping

from catalog.errors import CatalogError
from catalog.formats import round_trip
from catalog.formats.column_names import COMMON_COLUMNS, crosswalk_of
from catalog.formats.crosswalk import PRIVATE, TARGETS, ColumnMapping, Crosswalk, column_key
from catalog.model.record import Record
from catalog.model.reports import Reject

_MAX_CACHED_MAPPINGS = 500


class Mapper:
    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        """`overrides` is the owner's `--map`: a target for each of some column names."""
        self.overrides = {column_key(name): target for name, target in (overrides or {}).items()}
        self.columns: dict[str, str | None] = {}
        """Every column name seen so far, with the field that it can fill."""
        self.displaced: dict[str, str] = {}
        """Each column that is mapped to private, with the field that it would fill otherwise."""
        self._mappings: dict[tuple[tuple[str, ...], Crosswalk | None], ColumnMapping] = {}

    def column_mapping(
        self, header: tuple[str, ...], crosswalk: Crosswalk | None = None
    ) -> ColumnMapping:
        """The cached mapping for a header. Without a crosswalk, one is chosen by the header."""
        mapping = self._mappings.get((header, crosswalk))
        if mapping is None:
            if len(self._mappings) == _MAX_CACHED_MAPPINGS:
                self._mappings.clear()
            names = tuple(map(str, header))
            mapping = (crosswalk or crosswalk_of(names)).column_mapping(names, self.overrides)
            self._mappings[header, crosswalk] = mapping
            for position, name in enumerate(mapping.names):
                if name not in self.columns:
                    self.columns[name] = mapping.fields.get(position, [None])[0]
                    if position in mapping.displaced:
                        self.displaced[name] = mapping.displaced[position]
        return mapping

    def read(
        self,
        cells: Mapping[str, object],
        crosswalk: Crosswalk,
        place: str,
        original: str,
        note: object = None,
    ) -> Record | Reject:
        """Make a record of named cells. `note` is the round-trip note, if the entry has one."""
        entry = self.column_mapping(tuple(cells), crosswalk).read(
            list(cells.values()), place, original
        )
        return round_trip.apply_note(entry, note, place, original) if note else entry


def resolve_target(given: str) -> str:
    """The target that a `--map` value names. A column name also works: `author` for `authors`."""
    if given in (*TARGETS, PRIVATE):
        return given
    if rule := COMMON_COLUMNS.rule(given):
        return rule.field
    raise CatalogError(
        f"Cannot map to {given!r}. The fields are {', '.join(TARGETS)} and {PRIVATE}."
    )
