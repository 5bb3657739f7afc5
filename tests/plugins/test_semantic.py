"""Tests the `semantic` plugin with the real model: grouping by meaning, and its cache."""

import shutil
import sqlite3
from contextlib import closing

from catalog.plugin import check_algorithm
from catalog_semantic import Semantic
from environments import environment
from support import ROOT, topic_paths

# No two titles share a word, so only their meaning can group them.
TITLES = {
    "food": "Baking bread|Pasta sauces|Roast chicken recipes|Vegetable soups|Chocolate desserts",
    "space": "Distant galaxies|Orbiting planets|Supernova remnants|Lunar craters|Comets observed",
}


def test_it_keeps_the_contract(model):
    check_algorithm(Semantic())


def test_installed_it_groups_by_meaning_and_embeds_each_record_once(model, library, tmp_path):
    catalog = environment(tmp_path / "environment", "pip")
    assert catalog("install", ROOT / "plugins/semantic").returncode == 0
    folder = tmp_path / "model"
    folder.mkdir()
    for file in model:
        shutil.copy(file, folder)

    def cluster(*settings):
        arguments = "--algorithm", "semantic", "--topics", 2, "--instance", library.instance.folder
        return catalog("cluster", *arguments, *settings)

    def embedded():
        with closing(sqlite3.connect(library.instance.cache / "semantic/embeddings.sqlite")) as db:
            return db.execute("SELECT count(*) FROM vectors").fetchone()[0]

    titles = [(subject, title) for subject, joined in TITLES.items() for title in joined.split("|")]
    library.add({"id": f"{subject}-{title}", "title": title} for subject, title in titles)
    assert cluster("--set", f"model={folder}").returncode == 0
    assert len({(id.split("-")[0], path[0]) for id, path in topic_paths(library).items()}) == 2
    assert (len(library.topics()), embedded()) == (2, 10)

    library.add([{"title": "Asteroid belts"}])
    assert cluster("--set", f"model={folder}").returncode == 0
    assert embedded() == 11

    failed = cluster("--set", f"model={tmp_path}")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "needs a model.onnx" in failed.stderr
