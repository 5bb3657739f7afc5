"""Tests that re-imported documents are linked by path, or by name and text once moved."""

import shutil

import pytest

from importing import add, public_titles, save
from support import found

REPORT = "Annual report\n\nThe board thanks the staff and the volunteers for their work in {}."


def fill(folder, *names):
    for name in names:
        save(folder / f"{name}.txt", f"On {name}\n\nAll about {name}.")
    return folder


@pytest.mark.parametrize("source", [None, "reports"])
@pytest.mark.parametrize("given", ["{}", "{}/papers", "{}/papers/report.txt"])
def test_files_of_one_name_in_other_folders_are_both_kept(library, tmp_path, source, given):
    for year in ("2022", "2023"):
        save(tmp_path / year / "papers/report.txt", REPORT.format(year))
        assert add(library, tmp_path / given.format(year), source=source) == (1, 0, 0)
    save(tmp_path / "2022/papers/report.txt", "Rewritten\n\nNothing is as it was.")
    assert add(library, tmp_path / given.format("2022"), source=source) == (0, 1, 0)
    assert public_titles(library) == ["Annual report", "Rewritten"]


def test_a_folder_takes_in_documents_that_were_added_one_by_one(library, tmp_path):
    folder = fill(tmp_path / "papers", "bees", "ice", "bows")
    add(library, folder / "bees.txt")
    add(library, folder / "ice.txt")
    assert add(library, folder) == (1, 0, 2)


def test_a_folder_that_has_moved_is_the_same_folder(library, tmp_path):
    add(library, fill(tmp_path / "papers", "bees", "ice", "bows"))
    moved = (tmp_path / "papers").rename(tmp_path / "archive")
    save(moved / "ice.txt", "On ice\n\nIt melts.")
    assert add(library, moved) == (0, 1, 2)
    assert library.record("r1").original == "archive/bees.txt"


def test_a_copy_that_is_then_edited_does_not_replace_what_it_was_copied_from(library, tmp_path):
    add(library, fill(tmp_path / "jan", "minutes"), source="minutes")
    shutil.copytree(tmp_path / "jan", tmp_path / "feb")
    assert add(library, tmp_path / "feb", source="minutes") == (0, 0, 1)
    save(tmp_path / "feb/minutes.txt", "On minutes\n\nThe roof leaks.")
    assert add(library, tmp_path / "feb", source="minutes") == (1, 0, 0)


@pytest.mark.parametrize("is_sheet_first", [False, True])
def test_a_row_and_a_document_with_its_id_are_one_record(library, tmp_path, is_sheet_first):
    folder = fill(tmp_path / "papers", "bees", "ice")
    rows = [
        {"id": "bees.txt", "title": "Apiculture", "author": "Varga, Ilse"},
        {"id": "ice.txt", "title": "Glaciology", "author": "Li, Xia"},
    ]
    for given in (rows, folder) if is_sheet_first else (folder, rows):
        add(library, given, source="papers")
    assert found(library, "bees varga") == ["Apiculture"]
    assert [add(library, given, source="papers") for given in (folder, rows)] == [(0, 0, 2)] * 2


def test_a_sync_follows_a_folder_and_keeps_what_it_cannot_read(library, tmp_path):
    folder = fill(tmp_path / "papers", "bees", "ice", "bows", "reefs")
    add(library, folder, source="papers")
    (folder / "ice.txt").unlink()
    save(folder / "bows.txt", "")
    report = library.add(fill(folder, "moss"), source="papers", sync=True)
    assert (report.added, report.withdrawn, report.rejected) == (1, 1, 1)
    assert public_titles(library) == ["On bees", "On bows", "On moss", "On reefs"]
    assert library.add(fill(folder, "ice"), source="papers", sync=True).reinstated == 1


def test_a_private_part_of_documents_is_remembered(library, tmp_path):
    path = save(tmp_path / "papers/a.md", "---\nauthor: Zebulon Quill\n---\n# Bees\n")
    add(library, path.parent, columns={"author": "private"})
    save(path, "---\nauthor: Zebulon Quill\n---\n# Bees and wasps\n")
    assert (add(library, path.parent), found(library, "zebulon")) == ((0, 1, 0), [])


def test_one_document_in_common_does_not_join_two_folders(library, tmp_path):
    add(library, fill(tmp_path / "north", "licence", "bees", "ice"))
    assert add(library, fill(tmp_path / "south", "licence", "bows", "reefs")) == (2, 0, 1)
    assert [(s.name, s.records) for s in library.sources()] == [("north", 3), ("south", 2)]


@pytest.mark.parametrize("is_alone", [False, True])
def test_a_withdrawn_document_stays_so_under_a_new_name(library, tmp_path, is_alone):
    add(library, folder := fill(tmp_path / "papers", "bees", "ice", "bows"))
    library.remove("ice.txt")
    renamed = (folder / "ice.txt").rename(folder / "glaciers.txt")
    assert add(library, renamed if is_alone else folder)[0] == 0
    assert public_titles(library) == ["On bees", "On bows"]
