"""Tests corrections, drift, a format 1 store, and that updates equal a fresh build in search."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from catalog import Catalog, CatalogError
from support import VOCABULARY, found, records_on, three_subjects, topic_paths, walk

WORDS = VOCABULARY["bees"].split()[:4] + VOCABULARY["violins"].split()[:3]
QUERIES = ["", "hive", "honey pollen", "bow OR swarm", "hive NOT string", '"honey hive"', "lu*"]


def test_a_correction_stays_on_top_of_later_imports_until_it_is_taken_back(small):
    small.correct("r1", {"title": "Mead", "authors": "Varga, Ilse\nOkoro, Ada"})
    exported = list(small.export())
    small.add([r | {"year": 1800} for r in three_subjects()])
    record = small.record("r1")
    assert (record.title, len(record.authors), record.year) == ("Mead", 2, 1800)
    assert found(small, "mead") == ["Mead"]
    assert small.add(exported).added == 0
    small.correct("r1", None)
    assert (found(small, "mead"), small.record("r1").title) == ([], three_subjects()[0]["title"])


@pytest.mark.parametrize("fields", [{"year": "soon"}, {"colour": "red"}, {"url": "javascript:x"}])
def test_a_bad_correction_is_refused(small, fields):
    with pytest.raises(CatalogError):
        small.correct("r1", fields)


def test_drift_counts_turnover_though_the_size_is_the_same(small):
    assert (small.status().drift, small.status().should_cluster) == (0, False)
    small.remove(*(f"r{number}" for number in range(1, 7)))
    small.add(records_on("violins", 6, first=20))
    assert (small.status().drift, small.status().should_cluster) == (0.3333, True)
    small.cluster()
    assert not small.status().should_cluster


def test_a_stored_catalog_of_version_1_opens_with_everything_in_it(library):
    """`version_1.sql` must never change. A change to the schema is a new migration."""
    library.instance.folder.mkdir()
    with closing(sqlite3.connect(library.instance.store)) as db:
        db.executescript(Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8"))
    assert (len(library), library.status().withdrawn, found(library, "mead")) == (11, 1, ["Mead"])
    bees = topic_paths(library)["bees-1"]
    assert {t.id: t.label for t in walk(library.topics())}[bees[0]] == "Apiculture"
    library.add(records_on("bees", 1, first=20))
    assert topic_paths(library)["bees-20"] == bees


class Updates(RuleBasedStateMachine):
    titles = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)

    def __init__(self):
        super().__init__()
        self.folder = Path(mkdtemp())
        self.library, self.rows, self.withdrawn = Catalog(self.folder / "kept"), [], set()

    @initialize()
    def fill(self):
        self.add([" ".join(WORDS[n % 7 :][:3]) for n in range(40)])

    @rule(abstracts=st.lists(titles, min_size=1, max_size=3))
    def add(self, abstracts):
        first = len(self.rows)
        self.rows += [
            {"id": str(n), "title": f"Volume {n}", "abstract": abstract}
            for n, abstract in enumerate(abstracts, first)
        ]
        self.library.add(self.rows[first:], source="shelf")

    @rule(pick=st.integers(0, 99), abstract=titles)
    def update(self, pick, abstract):
        row = self.rows[pick % len(self.rows)]
        row["abstract"] = abstract
        self.library.add([row], source="shelf")

    @rule(pick=st.integers(0, 99))
    def remove(self, pick):
        self.withdrawn.add(pick % len(self.rows))
        self.library.remove(f"r{pick % len(self.rows) + 1}")

    @rule()
    def compact(self):
        self.library.cluster("kmeans", 2)
        assert self.library.status().segments == 1

    @invariant()
    def matches_a_fresh_build(self):
        with Catalog(mkdtemp(dir=self.folder)) as fresh:
            fresh.add(
                [r for n, r in enumerate(self.rows) if n not in self.withdrawn], cluster=False
            )
            for query in QUERIES:
                assert sorted(found(self.library, query)) == sorted(found(fresh, query))

    def teardown(self):
        self.library.close()
        shutil.rmtree(self.folder)


TestUpdates = Updates.TestCase
TestUpdates.settings = settings(max_examples=6, stateful_step_count=12)
