"""Tests that a MARCXML export rewrites only the corrected fields of the original MARC record."""

import io
import tempfile
from dataclasses import replace
from pathlib import Path

import pymarc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from catalog import Catalog
from catalog.exports import marcxml
from catalog.exports.selection import ExportRecord
from catalog.formats import round_trip
from catalog.formats.mapper import Mapper
from catalog.formats.readers.marc.crosswalk import is_unimarc, record_of
from catalog.formats.readers.marc.record import MarcRecord
from catalog.formats.walker import Walker
from catalog.model.record import CORRECTABLE_FIELDS, Record

BOOK = r"""=LDR  00000nam a2200000 a 4500
=001  7
=008  620101s1962\\\\hu\a\\\\\\\\\\000\0\eng\d
=020  \\$a0306406152$qpaperback$c5 Ft
=022  \\$a0378-5955$z1234-5678
=035  \\$a(Local)88
=041  1\$aeng$hhun
=100  1\$6880-01$aVarga, Ilse,$d1901-1980,$eauthor.$0http://id.example/1
=245  14$6880-02$aThe salt roads$h[text] :$ba history /$cby Ilse Varga.
=250  \\$a2nd ed.
=260  \\$aPest :$bFen Press,$c[1962]
=490  0\$aRoads ;$v3
=500  \\$aSigned.
=520  3\$aOn salt.
=520  \\$aOn roads.
=650  \0$aSalt$zHungary$xHistory.$0http://id.example/2
=651  \0$aDanube$vMaps.
=653  \\$amules$acarts
=700  1\$aLi, Xia,$etranslator.
=700  1\$aEk, Bo,$edonor.
=710  2\$aPeat Society.
=852  0\$aHU$bMain$cStacks$hHD9213$i.V3$p3900$xFragile
=856  42$3Text$uhttps://example.org/salt
=880  1\$6100-01/(N$aВарга, Ильзе.
=880  10$6245-02/(N$aСоляные пути /$cВарга.
=952  \\$p123"""
BARE = "=LDR  00000nam a2200000 a 4500\n=001  8\n=245  00$aMoss\n=500  \\\\$aSigned."
UNIMARC = r"""=LDR  00000nam  2200000   450
=001  9
=010  \\$a0306406152$bbr.
=100  \\$a19620101d1962    m  y0frey50      ba
=101  1\$afre$chun
=200  1\$aLes écluses$eune histoire$fIlse Varga
=205  \\$a2e éd.
=210  \\$aParis$cFen$d1962
=330  \\$aDes canaux.
=606  \\$3123$aCanaux$yFrance$2rameau
=700  \1$aVarga$bIlse$4070
=701  \1$aLi$bXia
=995  \\$f123"""


def imported(text):
    return record_of(MarcRecord.from_text(text), "", Mapper())


def exported(record, changes):
    return "".join(
        marcxml.write([ExportRecord(replace(record, **changes), (), "", tuple(changes))])
    )


def without_note(xml):
    (marc,) = pymarc.parse_xml_to_array(io.StringIO(xml))
    marc.remove_field(marc.get_fields("887")[-1])
    return marc


def lines(xml):
    return str(without_note(xml)).splitlines()


def read(content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.xml")
        path.write_bytes(content)
        (record,) = (e for found in Walker().walk(path) for e in found.entries)
    return record


def differences(original, changes):
    """The lines that pymarc shows after the correction only, and the tags of those that went."""
    record = imported(original)
    before, after = lines(exported(record, {})), lines(exported(record, changes))
    removed = " ".join(line[1:4] for line in before if line not in after)
    return removed, [line[1:] for line in after if line not in before]


VARGA, LI, PEAT = imported(BOOK).authors
SUBJECTS = imported(BOOK).subjects
FIXED = r"008  620101{}hu\a\\\\\\\\\\000\0\{}\d"


@pytest.mark.parametrize(
    ("changes", "removed", "new"),
    [
        (
            {"year": 1963},
            "008 260",
            [FIXED.format(r"s1963\\\\", "eng"), r"260  \\$aPest :$bFen Press,$c[1963]"],
        ),
        (
            {"year": None},
            "008 260",
            [FIXED.format("nuuuuuuuu", "eng"), r"260  \\$aPest :$bFen Press,"],
        ),
        (
            {"title": "Salt ways : a history"},
            "245",
            ["245  10$6880-02$aSalt ways$h[text] :$ba history /$cby Ilse Varga."],
        ),
        ({"title": "A moss"}, "245", ["245  12$6880-02$aA moss$h[text] /$cby Ilse Varga."]),
        ({"original_title": "Пути"}, "880", ["880  10$6245-02/(N$aПути /$cВарга."]),
        (
            {"authors": ("Varga, Ilsa, 1901-1980", LI, PEAT)},
            "100",
            [r"100  1\$6880-01$aVarga, Ilsa,$d1901-1980,$eauthor."],
        ),
        (
            {"authors": (VARGA, "Oak, Ann, 1950-", PEAT)},
            "700",
            [r"700  1\$aOak, Ann,$d1950-"],
        ),
        (
            {"authors": (LI, PEAT)},
            "100 700 880",
            [r"100  1\$aLi, Xia,$etranslator.", r"880  1\$6100-00/(N$aВарга, Ильзе."],
        ),
        (
            {"original_authors": ()},
            "100 880",
            [r"100  1\$aVarga, Ilse,$d1901-1980,$eauthor.$0http://id.example/1"],
        ),
        (
            {"subjects": ("Salt -- Austria -- History", "Danube -- Maps", "carts", "Bees")},
            "650 653",
            [r"650  \0$aSalt$zAustria$xHistory", r"650  \4$aBees", r"653  \\$acarts"],
        ),
        ({"subjects": ()}, "650 651 653", []),
        ({"abstract": "On roads."}, "520", []),
        ({"abstract": "On pepper.\nOn roads."}, "520", [r"520  3\$aOn pepper."]),
        (
            {"languages": ("fr", "de")},
            "008 041",
            [FIXED.format(r"s1962\\\\", "fre"), r"041  1\$afre$ager$hhun"],
        ),
        ({"publisher": "Dyke"}, "260", [r"260  \\$aPest :$bDyke,$c[1962]"]),
        (
            {"identifiers": ("isbn:9780306406157", "doi:10.1000/182")},
            "020 022",
            [
                r"020  \\$a9780306406157$qpaperback$c5 Ft",
                r"022  \\$z1234-5678",
                r"024  7\$a10.1000/182$2doi",
            ],
        ),
        (
            {"call_number": "HD9213 .V4", "location": "Annex Stacks"},
            "852",
            [r"852  0\$aHU$bAnnex$cStacks$hHD9213$i.V4$p3900$xFragile"],
        ),
        ({"call_number": "", "location": ""}, "852", [r"852  0\$aHU$p3900$xFragile"]),
        ({"url": "https://example.org/a"}, "856", ["856  42$3Text$uhttps://example.org/a"]),
        ({"url": ""}, "856", []),
        ({"type": "Manuscript"}, "LDR", ["LDR  00000ntm a2200000 a 4500"]),
        ({"text": "Full text", "year": 1962, "subjects": SUBJECTS}, "", []),
    ],
)
def test_a_correction_changes_its_own_tags_and_no_other(changes, removed, new):
    assert differences(BOOK, changes) == (removed, new)


@pytest.mark.parametrize(
    ("changes", "removed", "new"),
    [
        (
            {"year": 1963, "publisher": "Dyke"},
            "100 210",
            [r"100  \\$a19620101d1963    m  y0frey50      ba", r"210  \\$aParis$cDyke$d1963"],
        ),
        (
            {"title": "Les canaux une histoire"},
            "200",
            [r"200  1\$aLes canaux$eune histoire$fIlse Varga"],
        ),
        (
            {"authors": ("Varga Ilsa", "Oak, Ann")},
            "700 701",
            [r"700  \1$aVarga$bIlsa$4070", r"701  \1$aOak,$bAnn"],
        ),
        ({"subjects": ("Canaux -- Italie",)}, "606", [r"606  \\$aCanaux$yItalie$2rameau"]),
        ({"languages": ("it",), "abstract": ""}, "101 330", [r"101  1\$aita$chun"]),
        (
            {"identifiers": ("isbn:097111224X", "issn:0378-5955")},
            "010",
            [r"010  \\$a097111224X$bbr.", r"011  \\$a0378-5955"],
        ),
        (
            {"call_number": "V 3", "location": "Annexe", "url": "https://example.org/a"},
            "",
            [r"852  \\$bAnnexe$jV 3", r"856  4\$uhttps://example.org/a"],
        ),
    ],
)
def test_unimarc_is_corrected_in_its_own_tags(changes, removed, new):
    assert differences(UNIMARC, changes) == (removed, new)


def test_clearing_the_call_number_keeps_a_different_class_number():
    original = BARE + "\n=050  00$aQK537$b.V3\n=082  04$a588\n=090  \\\\$aQK537$b.V3"
    assert differences(original, {"call_number": ""}) == ("050 090", [])


def subsets(*values):
    return st.lists(st.sampled_from(values), unique=True, max_size=4).map(tuple)


WORDS = st.sampled_from(
    ["The", "salt", "roads", "a history", "Écluses", "$5", "{x}", "<&>", "Main"]
)
LINE = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)
VALUES = {
    "title": LINE | st.tuples(LINE, LINE).map(" : ".join),
    "original_title": LINE | st.just(""),
    "authors": subsets(VARGA, LI, PEAT, "Varga, Ilsa", "Varga Ilse", "Li, Xiao, 1950-", "Homer"),
    "original_authors": subsets("Варга, Ильзе", "Варга, Ильза", "李夏"),
    "year": st.none() | st.integers(100, 2099),
    "subjects": subsets(*SUBJECTS, "Salts -- History", "Danube", "Canaux -- France",
                        "Bees -- Maps"),
    "abstract": st.lists(LINE | st.just("On roads."), max_size=3).map("\n".join),
    "text": LINE,
    "languages": subsets("en", "fr", "de", "hu"),
    "type": st.sampled_from(["Book", "Map", "Serial", "Sound", "Chapter"]),
    "publisher": LINE | st.just(""),
    "identifiers": subsets("isbn:0306406152", "isbn:097111224X", "issn:0378-5955",
                           "doi:10.1000/182", "oclc:12", "lccn:62001234"),
    "call_number": LINE | st.sampled_from(["", "HD9213 .V4", "813/.54"]),
    "location": LINE | st.sampled_from(["", "Main; Annex"]),
    "url": st.sampled_from(["", "https://example.org/a?b=c&d"]),
}  # fmt: skip
NOT_READ_FROM_UNIMARC = {
    *("original_title", "original_authors", "identifiers", "call_number", "location", "url")
}


@pytest.mark.parametrize("original", [BOOK, BARE, UNIMARC], ids=["book", "bare", "unimarc"])
@settings(max_examples=150)
@given(st.fixed_dictionaries({}, optional=VALUES))
def test_any_corrections_are_in_the_tags_and_import_again(original, changes):
    record = imported(original)
    wanted, xml = replace(record, **changes), exported(record, changes)
    assert round_trip.differing_fields(wanted, read(xml.encode())) == {}

    marc = without_note(xml)
    reimported = read(marc.as_marc())
    for name in set(CORRECTABLE_FIELDS) - {"text"}:
        if not (original == UNIMARC and name in NOT_READ_FROM_UNIMARC):
            assert comparable(reimported, name) == comparable(wanted, name), name
    if wanted.authors and original != UNIMARC:
        assert reimported.authors[0] == wanted.authors[0]
        assert len(marc.get_fields("100", "110", "111")) == 1
    untouched = ("001", "205", "250", "490", "500", "952", "995")
    before = without_note(exported(record, {}))
    assert [*map(str, marc.get_fields(*untouched))] == [*map(str, before.get_fields(*untouched))]
    assert all(field.control_field or field.subfields for field in marc)


def comparable(record, name):
    """The field's value, ignoring the order and final punctuation that MARC gives headings."""
    value = getattr(record, name)
    if isinstance(value, tuple) and name != "languages":
        return {item.rstrip(".,") for item in value}
    return value


def test_real_records_can_be_corrected_to_the_values_of_others(data):
    paths = "marc/pride-and-prejudice.mrc", "marcxml/loc-multiscript-880.xml"
    found = (e for path in paths for f in Walker().walk(data / "formats" / path) for e in f.entries)
    records = [entry for entry in found if isinstance(entry, Record)][-150:]
    for record, other in zip(records, records[::-1], strict=True):
        changes = {name: value for name in CORRECTABLE_FIELDS if (value := getattr(other, name))}
        reimported = read(without_note(exported(record, changes)).as_marc())
        unread = (
            NOT_READ_FROM_UNIMARC if is_unimarc(MarcRecord.from_text(record.original)) else set()
        )
        for name in changes.keys() - unread - {"languages"}:  # Some have codes that MARC lacks.
            assert comparable(reimported, name) == comparable(other, name), (record.source_id, name)


def test_a_correction_reaches_the_owners_export_and_another_catalog(library, tmp_path):
    (tmp_path / "a.mrk").write_text(BOOK, encoding="utf-8")
    library.add(tmp_path / "a.mrk", cluster=False)
    library.correct("r1", {"year": 1963})
    xml = "".join(library.export_text("marcxml"))
    marc = without_note(xml)
    assert (marc.pubyear, marc["250"]["a"], marc["852"]["x"]) == ("[1963]", "2nd ed.", "Fragile")
    (tmp_path / "a.xml").write_text(xml, encoding="utf-8")
    with Catalog(tmp_path / "other") as other:
        other.add(tmp_path / "a.xml", cluster=False)
        assert round_trip.differing_fields(library.record("r1"), other.record("r1")) == {}


def test_a_damaged_original_is_exported_as_well_formed_xml():
    damaged = '\n=500  \x01"$a<A\x0b&{0D}{0A}B\uffff$$<x$\x02y\n=501  no subfields\n=502  $aC'
    root = etree.fromstring(exported(imported(BARE + damaged), {}).encode())
    assert root.tag == "{http://www.loc.gov/MARC21/slim}collection"
    *_, odd, control, bare, _note = root[0]
    assert dict(odd.attrib) == {"tag": "500", "ind1": "", "ind2": '"'}
    assert [(s.get("code"), s.text) for s in odd] == [("a", "<A&\nB"), ("<", "x"), ("", "y")]
    assert (etree.QName(control).localname, control.text) == ("controlfield", "no subfields")
    assert (bare.get("ind1"), bare.get("ind2"), bare[0].text) == (" ", " ", "C")


def test_each_record_is_written_before_the_next_is_fetched():
    items = iter([ExportRecord(imported(text), (), "") for text in (BARE, BOOK)])
    assert next(marcxml.write(items)).endswith("</record>\n")
    assert len(list(items)) == 1
