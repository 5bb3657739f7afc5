"""Shared pytest fixtures (empty, small and sample catalogs) and the Hypothesis profile."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from catalog import Catalog
from catalog.sample import load_sample
from support import three_subjects

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Archives contain timestamps, and every xdist worker must give a test the same id."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def library(tmp_path):
    """An empty catalog."""
    with Catalog(tmp_path / "instance") as library:
        yield library


@pytest.fixture
def small(library):
    """Twelve records each on bees, glaciers and violins, in three topics."""
    library.add(three_subjects(), cluster=False)
    library.cluster(topics=3)
    return library


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample books. Shared, so tests must not change it."""
    with Catalog(tmp_path_factory.mktemp("sample")) as library:
        load_sample(library)
        yield library


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = os.environ.get("CATALOG_TEST_DATA")
    if not (folder and Path(folder).is_dir()):
        pytest.skip("CATALOG_TEST_DATA does not name the folder of corpora")
    return Path(folder)
