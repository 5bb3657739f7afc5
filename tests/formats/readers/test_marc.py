"""Tests of reading MARC: serialisations, encodings, damaged records and the crosswalk."""

import io
from contextlib import redirect_stderr

import pymarc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.formats.readers.marc import marc8
from catalog.formats.readers.marc.record import SUBFIELD, MarcRecord
from catalog.model.privacy import PublicFields


def marc(*lines, date="1999"):
    """A record made by pymarc from lines such as `245 $aTitle`."""
    record = pymarc.Record(leader="00000nam a2200000 a 4500")
    record.add_field(pymarc.Field("008", data=f"000101s{date}{'':24}fre d"))
    for line in lines:
        tag, *parts = line.split("$")
        subfields = [pymarc.Subfield(part[0], part[1:]) for part in parts]
        record.add_field(pymarc.Field(tag.strip(), pymarc.Indicators("1", "0"), subfields))
    return record


def encoded(title, coding):
    """A binary record with these exact bytes as its title, and `coding` in leader/09."""
    data = marc(f"245 $a{'#' * len(title)}").as_marc().replace(b"#" * len(title), title)
    return data[:9] + coding + data[10:]


SALT = marc(
    "020 $a097111224X (pbk.)$z0000000000",
    "100 $aVarga, Ilse,$d1901-1980,$eauthor.",
    "245 $6880-01$aSalt roads :$ba caravan history /$cIlse Varga.",
    "260 $aOslo :$bFen Press,$c1999.",
    "541 $aSECRET donor",
    "650 $aSalt$xHistory$vMaps.$0http://id.example/1",
    "852 $bStacks$hHD9213$i.V3$xSECRET note",
    "856 $ufile:///SECRET/salt.pdf",
    "880 $6245-01$a山村茶叶贸易史 /",
    "952 $pSECRET barcode",
)


@pytest.mark.parametrize(
    "content", [SALT.as_marc(), pymarc.record_to_xml(SALT), SALT.as_json(), str(SALT)]
)
def test_every_serialisation_gives_the_same_record(read, content):
    record = read(content, "records.csv").one
    assert record == read(SALT.as_marc()).one
    assert (record.title, record.original_title) == (
        "Salt roads : a caravan history",
        "山村茶叶贸易史",
    )
    assert (record.authors, record.year) == (("Varga, Ilse, 1901-1980",), 1999)
    assert (record.subjects, record.languages) == (("Salt -- History -- Maps",), ("fr",))
    assert (record.identifiers, record.publisher) == (("isbn:097111224X",), "Fen Press")
    assert (record.call_number, record.location, record.type) == ("HD9213 .V3", "Stacks", "Book")


def test_staff_fields_are_kept_but_in_no_public_field(read):
    record = read(SALT.as_marc()).one
    assert record.original.count("SECRET") == 4
    assert "SECRET" not in repr(PublicFields().view(record))


@pytest.mark.parametrize(
    ("title", "coding", "text", "is_reported"),
    [
        (b"Pr\xe2ejug\xe2e", b" ", "Préjugé", False),
        (b"Pr\xe2ejug\xe2e", b"a", "Préjugé", True),
        ("Préjugé".encode(), b" ", "Préjugé", False),
        (b"\x1b(NMIR\x1b(B", b" ", "мир", False),
        (b"5 &#x20AC;", b" ", "5 €", False),
        ("Société".encode("latin-1"), b" ", None, True),
        ("Müller".encode("latin-1"), b"a", None, True),
        ("Été à ".encode() + b"\xff", b"a", "Été à \ufffd", True),
    ],
)
def test_a_wrong_leader_gives_right_text_or_a_report(read, title, coding, text, is_reported):
    result = read(encoded(title, coding))
    assert bool(result.notices) == is_reported
    assert text is None or result.one.title == text


@pytest.mark.parametrize(
    ("title", "text", "is_valid"),
    [
        (b"Moss \x1b$1!0!\x1b(B", "Moss 一", True),
        (b"Mo\xffss", "Mo ss", False),
        (b"Moss \x1b$1!0!!0", "Moss 一", False),
        (b"Moss \x1b$1!0!!", "Moss 一", False),
        (b"Moss \x1b$1!0\x1b(B", "Moss", False),
    ],
    ids=["valid", "unknown", "a byte short", "two bytes short", "short before an escape"],
)
def test_invalid_marc8_is_reported_and_prints_nothing(read, capfd, title, text, is_valid):
    result = read(encoded(title, b" "))
    assert result.one.title == text
    assert ["neither MARC-8" in n.cause for n in result.notices] == ([] if is_valid else [True])
    assert capfd.readouterr().err == ""


@given(st.lists(st.sampled_from([b"\x1b", b"\x1b$1", b"\x1b(B", *map(str.encode, "$,()1sb!0 ")])))
def test_no_escape_sequence_makes_the_marc8_decoder_print(parts):
    with redirect_stderr(io.StringIO()) as stderr:
        marc8.decode(b"".join(parts))
    assert stderr.getvalue() == ""


def test_the_owner_can_name_the_encoding(read):
    assert read(encoded(b"Soci\xe9t\xe9", b" "), encoding="cp1252").titles == ["Société"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"xxxxx" + data[5:],
        lambda data: data[:30] + b"??" + data[32:],
        lambda data: data[:27] + b"9999" + data[31:],
        lambda data: data[:-12] + b"\x1d",
    ],
)
def test_a_damaged_binary_record_spoils_no_other(read, damage):
    first, second, third = (marc(f"245 $a{t}").as_marc() for t in ("Moss", "Peat fires", "Salt"))
    result = read(first + damage(second) + b"\r\n" + third)
    assert result.titles == ["Moss", "Salt"]
    assert [reject.place for reject in result.rejects] == [f"record 2, byte {len(first)}"]


@pytest.mark.parametrize(("old", "new"), [(b"Peat", b"P & t"), (b"</record>", b"")])
def test_a_broken_xml_record_spoils_no_other(read, old, new):
    first, second, third = (pymarc.record_to_xml(marc(f"245 $a{t}")) for t in ("A", "Peat", "B\v"))
    result = read(b"\n".join([b"<collection>", first, second.replace(old, new), third]))
    assert result.titles == ["A", "B"]
    assert [reject.place for reject in result.rejects] == ["record 2, line 3"]


def test_marcxml_inside_an_oai_reply(read):
    envelope = b"<OAI-PMH><record><header/><metadata>%b</metadata></record></OAI-PMH>"
    assert read(envelope % pymarc.record_to_xml(SALT, namespace=True)).one.year == 1999


def test_xml_reads_no_outside_entity(read, tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    entity = f'<!DOCTYPE collection [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    body = b"".join(pymarc.record_to_xml(marc(f"245 $a{t}")) for t in ("HERE", "Moss")).decode()
    result = read(f"{entity}<collection>{body.replace('HERE', '&e;')}</collection>")
    assert (result.titles, len(result.rejects)) == (["Moss"], 1)


def test_the_imprint_gives_the_year_where_008_has_none(read):
    assert read(marc("245 $aMoss", "260 $c[1962?]", date="9999").as_marc()).one.year == 1962
    assert read(marc("245 $aMoss", "260 $c[n.d.]", date="uuuu").as_marc()).one.year is None


def test_marcmaker_mnemonics(read):
    text = "=LDR  00000nam\\\\2200000 a 4500\n=245  10$a{Lstrok}{acute}od{acute}z for {dollar}5 {x}"
    assert read(text).titles == ["Łódź for $5 {x}"]


@given(st.lists(st.text("a $\\{}\n=acute", min_size=1), min_size=1))
def test_the_stored_text_gives_back_every_field(values):
    fields = [("001", values[0]), *(("500", f" 1{SUBFIELD}a{value}") for value in values)]
    record = MarcRecord("00000nam a2200000 a 4500", fields)
    assert MarcRecord.from_text(record.as_text()) == record


@pytest.mark.parametrize("name", ["gpo-covid19-utf8", "gpo-nist-special-publications-marc8"])
def test_real_records_have_the_fields_that_pymarc_finds(read, data, name):
    content = (data / "formats" / "marc" / f"{name}.mrc").read_bytes()
    for ours, theirs in zip(read(content).records, pymarc.MARCReader(content), strict=True):
        fields = MarcRecord.from_text(ours.original).fields
        assert [(tag, body.split(SUBFIELD)[1:]) for tag, body in fields] == [
            (field.tag, [code + value for code, value in field.subfields]) for field in theirs
        ]


def test_whoever_gave_or_owned_the_copy_is_no_author(read):
    names = "700 $aSECRET,$edonor.", "700 $aSECRET$4fmo", "710 $aSECRET$5NoOU", "700 $aLi, Xia."
    record = read(marc("245 $aMoss", *names).as_marc()).one
    assert (record.authors, record.columns["710"]) == (("Li, Xia",), "SECRET")


def test_a_medium_a_copyright_date_and_index_terms(read):
    lines = [
        "=LDR  00000nam a2200000 a 4500",
        "=245  10$aMoss$h[sound recording] :$ba history.",
        "=264   4$c©1960",
        "=653    $abogs$apeat",
    ]
    record = read("\n".join([*lines, "=264   1$c[1962?]"])).one
    assert (record.title, record.subjects) == ("Moss : a history", ("bogs", "peat"))
    assert (record.year, read("\n".join(lines)).one.year) == (1962, 1960)


def test_a_binary_record_with_only_a_title_is_known_as_marc(read):
    record = marc("245 $aMoss")
    record.remove_fields("008")
    assert read(record.as_marc()).titles == ["Moss"]
