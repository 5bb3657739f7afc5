"""Makes records of one file's named cells, with the owner's `--map` on top of the crosswalks."""

from collections.abc import Mapping

from catalog.errors import CatalogError
from catalog.formats import round_trip
from catalog.formats.columns import USUAL, crosswalk_of
from catalog.formats.crosswalk import PRIVATE, TARGETS, ColumnMapping, Crosswalk, plain
from catalog.model.record import Record
from catalog.model.reports import Reject

_LAYOUTS_KEPT = 500


class Mapper:
    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        """`chosen` gives the target of some columns, by their names."""
        self.chosen = {plain(name): target for name, target in (chosen or {}).items()}
        self.columns: dict[str, str | None] = {}
        """Every name met so far, with the field that it can fill."""
        self.displaced: dict[str, str] = {}
        """The columns that were mapped to private, with the field that each would have filled."""
        self._layouts: dict[tuple[tuple[str, ...], Crosswalk | None], ColumnMapping] = {}

    def layout(self, header: tuple[str, ...], crosswalk: Crosswalk | None = None) -> ColumnMapping:
        """Without a crosswalk, the header says whose export this is."""
        layout = self._layouts.get((header, crosswalk))
        if layout is None:
            if len(self._layouts) == _LAYOUTS_KEPT:
                self._layouts.clear()
            names = tuple(map(str, header))
            table = crosswalk or crosswalk_of(names)
            layout = self._layouts[header, crosswalk] = table.layout(names, self.chosen)
            for position, name in enumerate(layout.names):
                if name not in self.columns:
                    self.columns[name] = layout.fields.get(position, [None])[0]
                    if self.chosen.get(plain(name)) == PRIVATE and (rule := table.rule(name)):
                        self.displaced[name] = rule.field
        return layout

    def read(
        self,
        cells: Mapping[str, object],
        crosswalk: Crosswalk,
        place: str,
        original: str,
        note: object = None,
    ) -> Record | Reject:
        """`note` is what one of our own exports put beside the cells."""
        entry = self.layout(tuple(cells), crosswalk).read(list(cells.values()), place, original)
        return round_trip.with_note(entry, note, place, original) if note else entry


def target_called(given: str) -> str:
    """A target can be spelled as a column for it would be: `author` for `authors`."""
    if given in (*TARGETS, PRIVATE):
        return given
    if rule := USUAL.rule(given):
        return rule.field
    raise CatalogError(
        f"Cannot map to {given!r}. The fields are {', '.join(TARGETS)} and {PRIVATE}."
    )
