"""Property test: random sequences of topic edits, undos and reclustering keep their invariants."""

import re
import shutil
from dataclasses import dataclass
from itertools import count

from hypothesis import example, given, settings
from hypothesis import strategies as st

from catalog import Catalog, CatalogError
from catalog.sample import load_sample
from catalog.topics.building.builder import Recipe
from catalog.topics.curation.hiding import HidingError
from support import walk


@dataclass
class State:
    topics: dict
    """By id, empty and hidden ones too: the row, and the size."""
    leaves: dict
    """By record id: its primary leaf, and then its secondary ones."""
    public: set
    """The ids of the topics that the public sees."""

    @staticmethod
    def of(library):
        with library.reading() as reader:
            tree, index = reader.snapshot.tree, reader.snapshot.index
            return State(
                {tree.id(p): (tree.row(p), tree.sizes[p]) for p in range(1, len(tree))},
                {f"r{index.numbers[d]}": list(map(tree.id, tree.leaves_of(d))) for d in index.live},
                {tree.id(p) for p in range(1, len(tree)) if tree.is_shown[p]},
            )

    def hidden_records(self):
        return {id for id, leaves in self.leaves.items() if leaves[0] not in self.public}

    def unseen_records(self):
        return {id for id, leaves in self.leaves.items() if self.public.isdisjoint(leaves)}

    def label(self, id):
        return self.topics[id][0].label


@dataclass
class LoggedEdit:
    action: str
    arguments: tuple
    before: State
    after: State
    is_predictable: bool = True
    """False once the tree that the edit was made on has changed beneath it."""


class Model:
    def __init__(self, library):
        self.library, self.state = library, State.of(library)
        self.log, self.names, self.last = {}, count(), "t1"

    def step(self, action, a, b):
        if action == "undo":
            self.undo(a)
        elif action == "cluster":
            self.cluster(2 + a % 4, b)
        else:
            self.edit(action, self.arguments(action, a, b))
        assert [edit.number for edit in self.library.edits.history()] == list(self.log)

    def arguments(self, action, a, b):
        """Half of the edits are of the topic edited last, or its parent, so that they interact."""
        topics, ids = self.state.topics, list(self.state.topics)
        topic = ids[a // 4 % len(ids)]
        if a % 4 < 2 and self.last in topics:
            parent = topics[self.last][0].parent
            topic = ids[parent - 1] if a % 4 and parent else self.last
        other = ids[b // 2 % len(ids)]
        return {
            "merge": (other, topic) if b % 2 else (topic, other),
            "move": (topic, f"r{1 + b % 5}", f"r{1 + b}"),
            "rename": (topic, f"Name {next(self.names)}."),
        }.get(action, (topic,))

    def attempt(self, action, arguments):
        method = getattr(self.library.edits, action)
        try:
            return method(*arguments), False
        except HidingError:
            assert State.of(self.library) == self.state
            return method(*arguments, force=True), True

    def edit(self, action, arguments):
        before = self.state
        try:
            self.attempt(action, arguments)
        except CatalogError:
            assert State.of(self.library) == before
            return
        assert State.of(self.library) != before, "An edit had no effect"
        self.library.edits.undo()
        assert State.of(self.library) == before, "An edit and its undo changed the tree"

        outcome, was_asked = self.attempt(action, arguments)
        after = self.state = State.of(self.library)
        self.log[outcome.edit] = LoggedEdit(action, arguments, before, after)
        self.last = arguments[0]
        if action == "split":
            assert after.unseen_records() >= before.unseen_records(), "A split showed records"
            assert after.hidden_records() == before.hidden_records(), "A split changed hiding"
        if action in ("merge", "move") and not was_asked:
            assert after.hidden_records() <= before.hidden_records(), "Hidden without asking"
        if action == "merge":
            self.check_merge(*arguments, before, after)

    def check_merge(self, into, gone, before, after):
        assert after.public.isdisjoint(before.topics.keys() - before.public), "A merge unhid"
        if into in after.public and gone not in before.public:
            assert after.topics[into][0].keywords == before.topics[into][0].keywords
            assert after.label(into) == before.label(into), "A hidden name was published"
        names = {*before.label(into).split("; "), *before.label(gone).split("; ")}
        assert set(after.label(into).split("; ")) <= names, "An old name was published"

    def undo(self, choice):
        if not self.log:
            return
        number, before = list(self.log)[choice % len(self.log)], self.state
        try:
            self.library.edits.undo(number)
        except CatalogError as error:
            first = int(re.search(r"Undo edit (\d+) first", str(error))[1])
            assert first > number and first in self.log
            assert State.of(self.library) == before
            return
        logged, self.state = self.log.pop(number), State.of(self.library)
        if logged.is_predictable:
            assert self.state != before, "An undo restored nothing"
            self.check_restored(logged, self.state)
        for later in self.log:
            self.log[later].is_predictable &= later < number

    def check_restored(self, logged, now):
        topic, *others = logged.arguments
        match logged.action:
            case "rename":
                assert not any(others[0] in now.label(id) for id in now.topics)
            case "hide" | "unhide" if topic in now.topics:
                assert now.topics[topic][0].is_hidden == (logged.action == "unhide")
            case "merge" if logged.before.topics[others[0]][0].kind == "topic":
                assert others[0] in now.topics, "A merged topic did not come back"
                moved = {r for m in self.log.values() if m.action == "move" for r in m.arguments}
                for record, (primary, *_) in logged.before.leaves.items():
                    if primary == others[0] and record not in moved:
                        assert now.leaves[record][0] == primary, "It came back without its records"
            case "split":
                parts = logged.after.topics.keys() - logged.before.topics.keys()
                assert parts.isdisjoint(now.topics)
            case "move":
                in_use = {leaves[0] for leaves in now.leaves.values()}
                for record in others:
                    was = logged.before.leaves[record][0]
                    assert now.leaves[record][0] == was or was not in in_use, "Not moved back"

    def cluster(self, topics, seed):
        before = self.state
        preview = self.library.trees.build(Recipe("kmeans", topics, seed=seed), preview=True)
        assert self.library.trees.publish(preview.tree) == preview, "The preview was wrong"
        self.state, hidden = State.of(self.library), before.hidden_records()
        for topic in walk(self.library.topics()):
            if not topic.children and topic.id not in before.public:
                held = {id for id, leaves in self.state.leaves.items() if leaves[0] == topic.id}
                assert 2 * len(held & hidden) <= len(held), "A hidden topic came back as new"
        for logged in self.log.values():
            logged.is_predictable = False


ACTIONS = ["hide", "split", "merge", "undo", "move", "rename"] * 2 + ["undo", "unhide", "cluster"]
STEPS = st.tuples(st.sampled_from(ACTIONS), st.integers(0, 199), st.integers(0, 199))
# Later trees put records under split topics whose parts do not know them. They must stay put.
SPLITS_ACROSS_TREES = [
    *[("split", 151, 0), ("move", 94, 154), ("cluster", 160, 148), ("merge", 155, 3)],
    *[("cluster", 66, 141), ("split", 49, 0), ("cluster", 138, 140), ("cluster", 101, 163)],
    ("move", 59, 162),
]


def test_edits_do_what_they_say_and_undoing_restores_or_is_refused(tmp_path):
    with Catalog(tmp_path / "start") as start:
        load_sample(start)
        start.cluster("nmf", 3, settings={"overlap": 0.3})
        state = State.of(start)
    assert any(row.parent for row, _ in state.topics.values())
    assert any(leaves[1:] for leaves in state.leaves.values())

    @settings(max_examples=12)
    @example([("hide", 0, 0), ("split", 0, 0)])
    @example([("merge", 0, 20), ("split", 0, 0), ("undo", 0, 0)])
    @example([("hide", 0, 0), ("merge", 0, 21)])
    @example(SPLITS_ACROSS_TREES)
    @given(st.lists(STEPS, min_size=6, max_size=10))
    def check(steps):
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        with Catalog(shutil.copytree(tmp_path / "start", tmp_path / "copy")) as library:
            model = Model(library)
            for step in steps:
                model.step(*step)
            shutil.rmtree(library.instance.snapshots)
            library.close()
            assert State.of(library) == model.state, "The log replays to another tree"

    check()
