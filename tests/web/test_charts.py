"""Tests the layout of the treemap's tiles and of the bars in the chart of years."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.search.results import FacetValue
from catalog.web.charts import MAX_TILES, treemap, year_bars


class Sized(int):
    size = property(int)


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=40), st.sampled_from([0.55, 2.4]))
def test_tiles_fill_the_frame_without_overlap_largest_first(sizes, aspect):
    tiles = treemap(list(map(Sized, sizes)), aspect)
    areas = [tile.width * tile.height for tile in tiles]
    assert len(tiles) == min(len(sizes), MAX_TILES)
    assert sum(areas) == pytest.approx(100 * 100)
    assert areas == pytest.approx(sorted(areas, reverse=True))
    for a, b in combinations(tiles, 2):
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) < 1e-6


def test_a_stretch_without_records_is_marked():
    counts = {"1850-1859": 1, "1900-1909": 4, "1910-1919": 2}
    bars = year_bars([FacetValue(years, years, count) for years, count in counts.items()])
    assert [bar and bar.height for bar in bars] == [25, None, 100, 50]
