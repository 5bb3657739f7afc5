"""Tests the example plugin, and the algorithm that docs/plugins.md shows."""

import re
import runpy

import numpy as np
import pytest
from scipy import sparse

from catalog.plugin import Corpus
from catalog.plugin.check import CHECKS, check_algorithm
from catalog.plugin.corpus import Collection
from support import ROOT

EXAMPLE = runpy.run_path(ROOT / "plugins/example/catalog_example.py")


def test_the_example_keeps_the_contract():
    check_algorithm(EXAMPLE["Agglomerative"]())


def test_the_example_refuses_what_is_past_its_stated_limit():
    algorithm, rows = EXAMPLE["Agglomerative"](), 10_001
    corpus = Corpus(Collection(sparse.csr_array((rows, 1)), ["bee"], list, None), np.arange(rows))
    assert "Up to 10,000 records" in algorithm.__doc__
    with pytest.raises(ValueError, match="up to 10,000 records, not 10,001"):
        algorithm.split(corpus, 2, np.random.default_rng(0))
    assert algorithm.split(corpus.subset(np.arange(10_000)), 2, np.random.default_rng(0))


def test_the_guides_algorithm_keeps_the_contract_that_the_guide_lists():
    guide = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    defined = {"__name__": "guide"}
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], defined)
    defined["test_the_contract"]()
    assert all(f"`{check}`" in guide for check in CHECKS)
