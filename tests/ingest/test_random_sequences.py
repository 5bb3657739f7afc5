"""Checks random sequences of imports, syncs, corrections, exports and undos against a model.

The model knows which item each row is. The catalog has only the rows, and must agree with it: no
item lost, none doubled, and none public that should not be.
"""

import csv
import io
import shutil
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from catalog import Catalog
from catalog.errors import QuestionError
from importing import sheet, shelf

SOURCES = ("main", "annexe", "unnumbered")
"""The first two both count their ids from 0, and the third has none."""
SIZE = 8
sources = st.sampled_from(SOURCES)
picks = st.integers(0, 99)
years = st.integers(1500, 1599)


@dataclass
class Item:
    row: dict
    """What the source last said."""
    is_absent: bool = False
    is_suppressed: bool = False


@dataclass
class Model:
    """Items are keyed by their source and position, and corrections by the record's id."""

    items: dict = field(default_factory=dict)
    corrections: dict = field(default_factory=dict)


def stock(source):
    """A source's rows. The first two are editions of one work, and the URL identifies each item."""
    books = shelf(SIZE, seed=SOURCES.index(source))
    books[1] |= {name: books[0][name] for name in ("title", "author")}
    return [
        ({} if source == "unnumbered" else {"id": n})
        | {name: book[name] for name in ("title", "author", "year")}
        | {"url": f"https://example.org/{source}/{n}", "status": "in", "suppressed": ""}
        for n, book in enumerate(books)
    ]


def key_of(exported):
    *_, source, n = exported["url"].split("/")
    return source, int(n)


class Imports(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(mkdtemp())
        self.library, self.model = Catalog(self.folder / "instance"), Model()
        self.stock = {source: stock(source) for source in SOURCES}
        self.removed, self.ids, self.exports, self.undos = set(), {}, [], []

    @initialize(source=sources)
    def begin(self, source):
        self.send(source, range(SIZE - 2))

    @rule(source=sources, lacking=st.sets(st.integers(0, SIZE - 1), max_size=2), sync=st.booleans())
    def the_whole_source(self, source, lacking, sync):
        self.send(source, sorted(set(range(SIZE)) - lacking), sync=sync)

    @rule(source=sources, pick=picks, year=years, is_named=st.booleans())
    def the_whole_source_with_a_correction(self, source, pick, year, is_named):
        if known := [n for owner, n in self.live() if owner == source]:
            self.stock[source][known[pick % len(known)]]["year"] = year
            self.send(source, range(SIZE), is_named=is_named, sync=source == "unnumbered")

    @rule(source=sources, pick=picks, flag=st.sampled_from(["", "1"]))
    def a_change_of_status(self, source, pick, flag):
        for row in self.stock[source]:
            row["status"] = {"in": "out", "out": "in"}[row["status"]]
        self.stock[source][pick % SIZE]["suppressed"] = flag
        self.send(source, range(SIZE), sync=True)

    @rule(source=st.sampled_from(SOURCES[:2]), pick=picks)
    def one_row_with_few_columns(self, source, pick):
        if (source, n := pick % SIZE) in self.model.items:
            self.stock[source][n]["title"] = f"Retitled {source} {pick}"
            self.send(source, [n], only=("id", "title"))

    @precondition(lambda self: self.live())
    @rule(pick=picks, year=st.none() | years)
    def correct(self, pick, year):
        key = self.live()[pick % len(self.live())]
        self.library.correct(self.ids[key], year and {"year": year})
        present = self.model.corrections.get(self.ids[key], {})
        self.model.corrections[self.ids[key]] = present | {"year": year} if year else {}

    @precondition(lambda self: self.live())
    @rule(pick=picks)
    def remove(self, pick):
        key = self.live()[pick % len(self.live())]
        assert self.library.remove(self.ids[key]) == 1
        self.removed.add(self.ids[key])

    @precondition(lambda self: self.live())
    @rule()
    def export(self):
        text = "".join(self.library.export_text("csv")).removeprefix("\ufeff")
        self.exports.append(list(csv.DictReader(io.StringIO(text))))

    @precondition(lambda self: self.exports)
    @rule(which=picks, pick=picks, publisher=st.sampled_from(["Fen Press", "Harbour Books"]))
    def edit_an_export_of_any_age(self, which, pick, publisher):
        rows = deepcopy(self.exports[which % len(self.exports)])
        if not (rows := [row for row in rows if self.ids.get(key_of(row)) == row["id"]]):
            return
        row, before = rows[pick % len(rows)], deepcopy(self.model)
        if row["publisher"] != publisher:
            row["publisher"] = publisher
            self.model.corrections.setdefault(row["id"], {})["publisher"] = publisher
        assert self.library.add(sheet(self.folder / "edited.csv", rows), cluster=False).added == 0
        self.undos.append((before, deepcopy(self.model)))

    @precondition(lambda self: self.undos)
    @rule()
    def undo(self):
        self.library.undo_import()
        before, after = self.undos.pop()
        for key in after.items.keys() - before.items.keys():
            del self.ids[key]
        self.model.items = before.items
        for id, made in after.corrections.items():
            was, now = before.corrections.get(id, {}), self.model.corrections[id]
            if was.get("publisher") != made.get("publisher") == now.get("publisher"):
                now["publisher"] = was.get("publisher", "")

    def send(self, source, positions, sync=False, is_named=True, only=None):
        before, items = deepcopy(self.model), self.model.items
        rows = {
            n: {c: v for c, v in self.stock[source][n].items() if not only or c in only}
            for n in positions
        }
        path = sheet(self.folder / "stock.csv", list(rows.values()))
        options = {"sync": sync, "force": True, "cluster": False}
        try:
            report = self.library.add(path, source=source if is_named else None, **options)
        except QuestionError:
            report = self.library.add(path, source=source, **options)
        assert report.files[0].source == source
        for n, row in rows.items():
            if (source, n) not in items:
                self.ids[source, n] = self.id_of(row)
            row = items.get((source, n), Item({})).row | row
            items[source, n] = Item(row, is_suppressed=bool(row["suppressed"]))
        for key, item in items.items():
            item.is_absent |= sync and key[0] == source and key[1] not in rows
        self.undos.append((before, deepcopy(self.model)))

    def id_of(self, row):
        """A new item gets a new id, or the one that it had before its import was undone."""
        with self.library.reading() as reader:
            query = "SELECT number FROM records WHERE source AND json_extract(fields, '$.url') = ?"
            ((number,),) = reader.db.execute(query, (row["url"],))
        return f"r{number}"

    def live(self):
        return sorted(
            key
            for key, item in self.model.items.items()
            if not (item.is_absent or item.is_suppressed or self.ids[key] in self.removed)
        )

    @invariant()
    def the_catalog_is_the_model(self):
        expected = []
        for key in self.live():
            row = {"publisher": ""} | self.model.items[key].row
            row |= self.model.corrections.get(self.ids[key], {})
            expected.append((key, self.ids[key], row["title"], row["year"], row["publisher"]))
        found = [
            (key_of(row), row["id"], row["title"], row["year"], row["publisher"])
            for row in self.library.export()
        ]
        assert sorted(found) == expected
        status = self.library.status()
        assert status.records + status.withdrawn == len(self.model.items)

    def teardown(self):
        self.library.close()
        shutil.rmtree(self.folder)


TestImports = Imports.TestCase
TestImports.settings = settings(max_examples=15, stateful_step_count=20)
