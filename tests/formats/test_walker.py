"""Tests of importing folders, archives and compressed files, their limits, and real exports."""

import bz2
import contextlib
import gzip
import lzma
import os
import random

import pytest

from archives import zipped
from catalog.errors import UnreadableError
from catalog.formats import input_file
from support import found

TABLE = b"id,title\n1,Moss\n"


def errors(report):
    return {file.name: file.error for file in report.files if file.error}


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, lambda data: zipped(a=data)]
)
def test_compression_is_detected_from_the_content(read, pack):
    assert read(pack(TABLE), "books.csv.gz").titles == ["Moss"]


def test_a_folder_gives_all_that_it_holds_and_reports_the_rest(library, tmp_path):
    folder = tmp_path / "shelf"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "peat.txt").write_text("Peat\nBogs burn.")
    (folder / "cover.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(100))
    (folder / ".hidden.txt").write_text("Hidden")
    inner = {"in/a.csv.gz": gzip.compress(TABLE), "../b.md": "# Salt", "__MACOSX/a": "x"}
    (folder / "more.zip").write_bytes(zipped(**inner))
    os.mkfifo(folder / "pipe")
    report = library.add(folder, cluster=False)
    assert sorted(found(library, "")) == ["Moss", "Peat", "Salt"]
    assert (list(errors(report)), report.rejected) == (["shelf/cover.jpg", "shelf/pipe"], 2)
    assert str(tmp_path) not in str(list(library.export()))
    assert library.add(folder, cluster=False).unchanged == 3


def test_no_link_is_followed_out_of_a_folder(library, tmp_path):
    for name in ("shelf", "outside"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(name)
    links = {"file.txt": "../outside/a.txt", "folder": "../outside", "loop": ".", "self": "self"}
    for name, target in links.items():
        (tmp_path / "shelf" / name).symlink_to(target)
    report = library.add(tmp_path / "shelf", cluster=False)
    assert found(library, "") == ["shelf"]
    assert "leads out" in errors(report)["shelf/file.txt"]
    assert "leads out" in errors(report)["shelf/folder"]


def test_the_catalog_does_not_import_itself(library, tmp_path):
    (tmp_path / "books.csv").write_bytes(TABLE)
    library.add(tmp_path, cluster=False)
    report = library.add(tmp_path, cluster=False)
    assert (report.added, report.unchanged, report.rejected) == (0, 1, 0)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(a=data)])
def test_expansion_is_limited(read, monkeypatch, pack):
    monkeypatch.setattr(input_file, "FREE_EXPANSION", 100_000)
    assert len(read(pack(TABLE + b"1,Moss\n" * 1000), "a.csv").records) == 1001
    with pytest.raises(UnreadableError, match="unpacks to more than"):
        read(pack(TABLE + b"1,Moss\n" * 1_000_000), "a.csv")


def test_nesting_is_limited(read):
    three_deep = zipped(a=zipped(b=zipped(c=TABLE)))
    assert read(three_deep).titles == ["Moss"]
    with pytest.raises(UnreadableError, match="nested"):
        read(zipped(d=three_deep))


@pytest.mark.parametrize(
    ("header", "form"),
    [("title,year\n", "{},1990\n"), ("", '{{"title": "{}"}}\n'), ("", "TY  - GEN\nTI  - {}\n")],
)
def test_a_record_past_the_limit_is_rejected_alone(read, header, form):
    long = "x" * (input_file.MAX_RECORD_CHARACTERS + 500_000)
    result = read(header + "".join(map(form.format, ["Moss", long, "Peat"])), "a.csv")
    assert result.titles == ["Moss", "Peat"]
    assert ["past the limit" in reject.cause for reject in result.rejects] == [True]


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, lambda data: zipped(a=data)])
def test_a_damaged_archive_is_reported_as_unreadable(read, pack):
    packed = pack(TABLE * 1000)
    with pytest.raises(UnreadableError):
        read(packed[:40] + b"\xff" * 10 + packed[50:])


def expected(data):
    lines = (data / "formats" / "expected.tsv").read_text(encoding="utf-8").splitlines()[1:]
    for path, count, title, _ in (line.split("\t") for line in lines):
        yield data / "formats" / path, int(count), title.rstrip(" ./")


def test_real_exports_give_their_counts_and_first_titles(read, data):
    rejects = {}
    for path, count, title in expected(data):
        result = read(path.read_bytes(), path.name)
        works = [record for record in result.records if record.original]
        assert len(works) + len(result.rejects) == count, path
        assert title in ("", works[0].title.rstrip(".")), path
        rejects |= {path.name: len(result.rejects)} if result.rejects else {}
    assert rejects == {"biblatex-examples.bib": 2}


def test_damaged_copies_of_real_exports_never_crash(read, data):
    rng, readable = random.Random(0), []
    for path, _, _ in expected(data):
        content = bytearray(path.read_bytes()[:30_000])
        for _ in range(20):
            content[rng.randrange(len(content))] = rng.choice(b'<>{}"&\\\n$,0 ')
        with contextlib.suppress(UnreadableError):
            readable.append(read(bytes(content), path.name))
    assert len(readable) > len(list(expected(data))) / 2
    assert all(result.records or result.rejects for result in readable)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("large/books.csv.xz", 76_696),
        ("large/papers-04.jsonl.xz", 20_336),
        ("labelled/stackoverflow.jsonl.gz", 20_000),
    ],
)
def test_the_corpora_read_with_no_options(library, data, name, count):
    (preview,) = library.preview(data / name)
    assert (preview.count, preview.rejected) == (count, 0)
