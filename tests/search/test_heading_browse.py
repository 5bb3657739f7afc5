"""Tests paging through author headings in alphabetical order, over segments and deletions."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.search.heading_browse import browse_headings

NAMES = "Abe, Kōbō", "Zola, Émile", "Mary Shelley", "Ávila, Teresa", "Li X", "Чехов, Антон"
SORTED_NAMES = "Abe, Kōbō", "Ávila, Teresa", "Li X", "Mary Shelley", "Zola, Émile", "Чехов, Антон"


def page(library, start="", size=100):
    with library.reading() as reader:
        return browse_headings(reader.snapshot.index, "author", start, size)


@settings(max_examples=12)
@given(
    batches=st.lists(
        st.lists(st.sampled_from(NAMES), min_size=1, max_size=12), min_size=1, max_size=3
    ),
    withdrawn=st.sets(st.integers(1, 12), max_size=4),
)
def test_paging_gives_each_live_name_once_with_its_count(tmp_path_factory, batches, withdrawn):
    names = {}
    with Catalog(tmp_path_factory.mktemp("names")) as library:
        for batch in batches:
            new = dict(enumerate(batch, len(names) + 1))
            rows = [{"id": n, "title": f"Work {n}", "authors": [name]} for n, name in new.items()]
            library.add(rows, source="shelf", cluster=False)
            names |= new
        library.remove(*(f"r{n}" for n in withdrawn if names.pop(n, None)))
        listed, start = [], ""
        while start is not None:
            found = page(library, start, size=2)
            listed += [(value.label, value.count) for value in found.values]
            start = found.later
    counts = Counter(names.values())
    assert listed == [(name, counts[name]) for name in SORTED_NAMES if name in counts]


def test_browsing_starts_at_any_prefix_and_pages_backwards(library):
    library.add([{"title": name, "authors": [name]} for name in NAMES], cluster=False)
    found = page(library, "SHEL", size=2)
    assert [value.label for value in found.values] == list(SORTED_NAMES[3:5])
    before = page(library, found.earlier, size=2)
    assert [value.label for value in before.values] == list(SORTED_NAMES[1:3])
    assert page(library).earlier is None
