"""Property test that no public route shows private, withdrawn or hidden data.

Canary words are planted in the records, random changes make some of them secret, and every route
is then searched for those.
"""

import re
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

from catalog import Catalog, CatalogError
from catalog.exports import FORMATS
from catalog.web import create_app
from support import configure, records_on, walk

SUBJECTS = ("bees", "glaciers", "violins")
PER_SUBJECT, WITH_CANARIES = 12, 5
"""Records on a subject, and how many have canaries: too few for a withdrawal to merge segments."""
CANARY = re.compile("zq[a-z]{4}x", re.IGNORECASE)
FIELDS = ("title", "subjects", "abstract", "authors", "location", "identifiers", "url", "source_id")


def canary(kind, group):
    return f"zq{kind[:2]}{SUBJECTS[group][:2]}x"


def record_with_canaries(plain, group, n):
    """A link holds the DOI, and on one subject the DOI is the id too."""
    doi = f"10.1000/{canary('doi', group)}.{n}"
    return {
        "id": doi if group == 0 else f"{canary('key', group)}-{n}",
        "title": f"{canary('title', group)} {SUBJECTS[group]}: {canary('title', group)}",
        "subjects": canary("subjects", group).title(),
        "abstract": f"{plain['abstract']} {canary('abstract', group)}.",
        "authors": f"{canary('authors', group).title()}, Ann",
        "location": canary("location", group),
        "doi": doi,
        "url": f"https://doi.org/{doi}",
        "Staff note": canary("note", group),
    }


class Site:
    """A catalog, and a plain model of which canaries it may show."""

    def __init__(self, folder):
        self.library, self.client = Catalog(folder), create_app(folder).test_client()
        self.rows = [
            record_with_canaries(row, group, n) if n < WITH_CANARIES else row
            for group, subject in enumerate(SUBJECTS)
            for n, row in enumerate(records_on(subject, PER_SUBJECT))
        ]
        self.planted = set(CANARY.findall(str(self.rows).lower()))
        self.withdrawn, self.private, self.gone = set(), set(), set()
        self.note_is_public = True
        self.configure()
        self.library.add(self.rows, source="shelf", cluster=False)
        self.library.cluster(topics=3)
        self.topic_ids = set()
        self.collect_topic_ids()

    def configure(self):
        columns = ["Staff note"] * self.note_is_public
        configure(
            self.library,
            f"private_fields = {sorted(self.private)}\npublic_columns = {columns}\n"
            "regroupings_per_minute = 1000",
        )

    def collect_topic_ids(self):
        self.topic_ids |= {topic.id for topic in walk(self.library.topics(hidden=True))}

    def ids(self, group, count=WITH_CANARIES):
        return [f"r{group * PER_SUBJECT + n + 1}" for n in range(count)]

    def secrets(self):
        shown = set()
        for group in set(range(len(SUBJECTS))) - self.withdrawn:
            kinds = {"title", "subjects", "abstract", "authors", "location"} - self.private
            if self.note_is_public:
                kinds.add("note")
            if "source_id" not in self.private:
                kinds.add("key")
            if not self.private & {"identifiers", "url", "source_id" if group == 0 else ""}:
                kinds.add("doi")
            shown |= {canary(kind, group) for kind in kinds}
        return self.planted - (shown - self.gone)

    def topic(self, choice, hidden):
        """A hidden topic, or else one that has no hidden topic in it or above it."""
        tops = self.library.topics(hidden=True)
        if hidden:
            topics = [t for t in walk(tops) if t.is_hidden]
        else:
            topics = [t for t in tops if not any(below.is_hidden for below in walk([t]))]
        if not topics:
            raise CatalogError("There is no such topic.")
        return topics[choice % len(topics)]

    def labels(self):
        return {part for t in walk(self.library.topics()) for part in t.label.split("; ")}


# Each step takes the site and a number from 0 to 23.


def withdraw(site, choice):
    site.library.remove(*site.ids(choice % 3))
    site.withdrawn.add(choice % 3)


def withdraw_a_subject(site, choice):
    site.library.remove(*site.ids(choice % 3, PER_SUBJECT))
    site.withdrawn.add(choice % 3)


def reinstate(site, choice):
    site.library.reinstate(*site.ids(choice % 3, PER_SUBJECT))
    site.withdrawn.discard(choice % 3)


def correct(site, choice):
    group, field = choice % 3, FIELDS[choice % 4]
    for id in site.ids(group):
        site.library.correct(id, {field: "Plain"})
    site.gone.add(canary(field, group))


def update(site, choice):
    group, field = choice % 3, ("subjects", "abstract")[choice % 2]
    for row in site.rows[group * PER_SUBJECT :][:WITH_CANARIES]:
        row[field] = "Revised"
    site.library.add(site.rows, source="shelf")
    site.gone.add(canary(field, group))


def make_field_private(site, choice):
    site.private.add(FIELDS[choice % len(FIELDS)])
    site.configure()
    site.library.status()


def make_column_private(site, choice):
    site.note_is_public = False
    site.configure()
    site.library.status()


def hide(site, choice):
    id, name = site.topic(choice, hidden=False).id, canary("name", choice % 3)
    site.library.edits.rename(id, f"{name.title()} papers")
    site.library.edits.hide(id)
    site.planted.add(name)


def merge(site, choice):
    site.library.edits.merge(*(site.topic(choice + n, hidden=False).id for n in (1, 0)))


def split(site, choice):
    site.library.edits.split(site.topic(choice, hidden=False).id)


def move(site, choice):
    site.library.edits.move(site.topic(choice, hidden=False).id, f"r{choice + 1}")


def undo(site, choice):
    """Never undoes a hide, which would make a label public again."""
    edits = site.library.edits.history()
    if reshaping := [e for e in edits if e.summary.startswith(("Merged", "Split", "Moved"))]:
        site.library.edits.undo(reshaping[-1].number)


def cluster(site, choice):
    site.library.cluster(topics=2 + choice % 4, preview=choice % 2 == 1)


def publish_a_kept_tree(site, choice):
    if kept := [tree for tree in site.library.trees.kept() if not tree.is_live]:
        site.library.trees.publish(kept[choice % len(kept)].number)


def merge_a_hidden_topic_away(site, choice):
    before = site.labels()
    site.library.edits.merge(*(site.topic(choice, hidden).id for hidden in (False, True)))
    assert site.labels() <= before | {"General"}


def merge_a_renamed_topic_away(site, choice):
    into, gone = (site.topic(choice + n, hidden=False) for n in (1, 0))
    site.library.edits.rename(gone.id, "Renamed")
    before = site.labels()
    site.library.edits.merge(into.id, gone.id)
    assert site.labels() <= before | {"General"}


def split_a_hidden_topic(site, choice):
    before = site.labels()
    site.library.edits.split(site.topic(choice, hidden=True).id)
    assert site.labels() <= before


STEPS = [
    *(withdraw, withdraw_a_subject, reinstate, correct, update),
    *(make_field_private, make_column_private),
    *(hide, merge, split, move, undo, cluster, publish_a_kept_tree),
    *(merge_a_hidden_topic_away, merge_a_renamed_topic_away, split_a_hidden_topic),
]


def addresses(site):
    """Each GET route with every value of its arguments. A new argument must be listed here."""
    app = site.client.application
    records = [id for group in range(3) for id in site.ids(group, WITH_CANARIES + 1)[-2:]]
    values = {
        "facet": ["author", "subject"],
        "format": list(FORMATS),
        "kind": ["topic", "record"],
        "page": [0],
        "name": ["settings.toml"],
        "filename": ["catalog.js"],
    }
    urls = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if "GET" not in rule.methods:
            continue
        # Staff pages send a visitor to the login page, whatever they are asked for.
        is_staff = rule.endpoint.startswith("staff.")
        ids = sorted(site.topic_ids) if "topic" in rule.endpoint else records
        known = values | {"id": ids[:1] if is_staff else ids}
        names = sorted(rule.arguments)
        choices = (known.get(name, [1]) if is_staff else known[name] for name in names)
        for chosen in product(*choices):
            yield urls.build(rule.endpoint, dict(zip(names, chosen, strict=True)))


def search_urls(site, secrets):
    """Search URLs. None has a whole canary in it, since a page repeats its query."""
    yield from (f"/?zoom={id}" for id in site.topic_ids)
    yield from ("/api/topics?depth=2", "/api/search?q=zq*&limit=100", "/search?q=zq*")
    yield from (f"/search?q=the&view={view}" for view in ("topics", "regrouped"))
    for secret in secrets:
        yield f"/api/suggest?q={secret[:-1]}"
        yield f"/api/search?q={secret[:-1]}y"


def assert_nothing_shows(site, urls, secrets):
    for url in urls:
        with site.client.get(url) as response:
            assert response.status_code < 500 or url.startswith("/staff"), url
            leaked = secrets & set(CANARY.findall(f"{response.headers}{response.text}".lower()))
            assert not leaked, url


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 23)), min_size=4, max_size=10))
@example([(cluster, 1), (split, 0), (withdraw, 0), (correct, 1), (publish_a_kept_tree, 0)])
@example([(merge, 0), (withdraw_a_subject, 0), (withdraw_a_subject, 1), (hide, 0), (undo, 0)])
@example([(make_field_private, 5), (update, 2), (make_column_private, 0), (hide, 1)])
def test_no_secret_canary_is_on_any_public_route(steps):
    with TemporaryDirectory() as folder:
        site = Site(Path(folder, "instance"))
        assert set(CANARY.findall(site.client.get("/download/search.jsonl").text.lower())) == (
            site.planted
        )
        assert CANARY.search(site.client.get("/api/topics").text)
        for step, choice in steps:
            with suppress(CatalogError):
                step(site, choice)
            site.collect_topic_ids()
            assert_nothing_shows(site, ["/api/topics?depth=2"], site.secrets())
        secrets = site.secrets()
        assert_nothing_shows(site, [*addresses(site), *search_urls(site, secrets)], secrets)
        assert not any(site.library.search(secret).total for secret in secrets)
        site.library.close()
