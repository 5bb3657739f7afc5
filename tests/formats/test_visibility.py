"""Tests that readers detect deleted and suppressed records, and files that are incomplete."""

import json

import pymarc
import pytest

from catalog.formats.crosswalk import OAI_IDENTIFIER
from catalog.model.record import Record
from catalog.model.reports import Incomplete

SERIALISATIONS = {
    "binary": lambda marc: marc.as_marc(),
    "xml": pymarc.record_to_xml,
    "json": lambda marc: marc.as_json(),
    "text": str,
}
DC = '<dc xmlns="http://purl.org/dc/elements/1.1/"><title>Moss</title></dc>'
MARCXML = (
    '<m:record xmlns:m="http://www.loc.gov/MARC21/slim"><m:leader>00000nam a2200000 a 4500'
    '</m:leader><m:controlfield tag="001">7</m:controlfield><m:datafield tag="245">'
    '<m:subfield code="a">Moss</m:subfield></m:datafield></m:record>'
)


def stub(id):
    return Record(source_id=id, status="deleted")


def marc(status, *fields):
    record = pymarc.Record(leader=f"00000{status}am a2200000 a 4500")
    record.add_field(pymarc.Field("001", data="7"))
    for tag, indicators, code, text in fields:
        record.add_field(pymarc.Field(tag, list(indicators), [pymarc.Subfield(code, text)]))
    return record


@pytest.mark.parametrize("save", SERIALISATIONS.values(), ids=SERIALISATIONS)
@pytest.mark.parametrize("title", ["245", "200"])
@pytest.mark.parametrize(
    ("leader", "local", "status"),
    [
        ("d", ("942", "  ", "n", "1"), "deleted"),
        ("n", ("942", "  ", "n", "1"), "suppressed"),
        ("c", ("942", "  ", "n", "0"), ""),
        ("n", ("942", "  ", "n", "19"), ""),
        ("n", ("942", "  ", "c", "1"), ""),
        ("n", ("999", "ff", "t", "1"), "suppressed"),
        ("n", ("999", "ff", "t", "0"), ""),
        ("n", ("999", "  ", "t", "1"), ""),
    ],
)
def test_marc_says_what_is_not_public(read, save, title, leader, local, status):
    record = read(save(marc(leader, (title, "00", "a", "Moss"), local))).one
    assert (record.title, record.status) == ("Moss", status)


@pytest.mark.parametrize("save", SERIALISATIONS.values(), ids=SERIALISATIONS)
def test_a_deleted_marc_record_needs_only_its_id(read, save):
    assert read(save(marc("d"))).one == stub("7")
    assert len(read(save(marc("n"))).rejects) == 1


def entry(number, metadata="", status=""):
    header = f"<header{status}><identifier> oai:x:{number} </identifier></header>"
    return f"<record>{header}{metadata and f'<metadata>{metadata}</metadata>'}</record>"


def deletion(number, metadata=""):
    return entry(number, metadata, ' status="deleted"')


def reply(*parts, request=""):
    return (
        f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><request{request}>x</request>'
        f"<ListRecords>{''.join(parts)}</ListRecords></OAI-PMH>"
    )


@pytest.mark.parametrize("metadata", [DC, MARCXML, f"<collection>{MARCXML}</collection>"])
def test_a_repository_deletes_by_its_own_identifier(read, metadata):
    result = read(reply(deletion(1), entry(2, metadata), deletion(3, metadata), deletion(4)))
    first, live, *rest = result.records
    assert ([first, *rest], result.rejects) == ([stub(f"oai:x:{n}") for n in (1, 3, 4)], [])
    known_by = ("oai:x:2", {}) if metadata == DC else ("7", {OAI_IDENTIFIER: "oai:x:2"})
    assert (live.source_id, live.columns, live.status) == (*known_by, "")


@pytest.mark.parametrize(("prefix", "format"), [("marc21", "MARCXML"), ("oai_dc", "Dublin Core")])
def test_a_reply_of_nothing_but_deletions_is_read(read, prefix, format):
    result = read(reply(deletion(1), request=f' metadataPrefix="{prefix}"'))
    assert (result.format, result.one) == (format, stub("oai:x:1"))


def test_marc_after_very_many_deletions_is_still_marc(read):
    last = read(reply(*map(deletion, range(3000)), entry("a", MARCXML))).records[-1]
    assert (last.source_id, last.title, last.is_marc) == ("7", "Moss", True)


@pytest.mark.parametrize("metadata", [DC, MARCXML])
@pytest.mark.parametrize(
    ("token", "suffix"),
    [
        ('<resumptionToken completeListSize="5000">a/b</resumptionToken>', " of 5,000 records"),
        ("<resumptionToken>\n<![CDATA[a&b]]></resumptionToken>", ""),
        ('<resumptionToken completeListSize="1"/>\n', None),
        ("<resumptionToken>\n </resumptionToken>", None),
    ],
)
def test_a_page_of_a_longer_list_says_so(read, metadata, token, suffix):
    notice = Incomplete("resumptionToken", f"the file is one page of a longer list{suffix}")
    assert read(reply(entry(1, metadata), token)).notices == ([] if suffix is None else [notice])


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (f"<collection>{MARCXML}", "</collection>"),
        (f"<OAI-PMH>{entry(1, DC)}", "</OAI-PMH>"),
        ('[{"title": "Moss"}', "]"),
    ],
)
def test_a_file_cut_between_records_says_so(read, start, end):
    assert [type(notice) for notice in read(start).notices] == [Incomplete]
    assert read(start + end).notices == []


@pytest.mark.parametrize(
    ("column", "value", "status"),
    [
        *(("Deleted?", value, "deleted") for value in ("1", "TRUE", "Yes", "y", " x")),
        *(("suppressed", value, "") for value in ("0", "false", "no", "Suppressed in 1933")),
        ("is_deleted", True, "deleted"),
        ("Suppress in OPAC", 1, "suppressed"),
        ("withdrawn", "1", "suppressed"),
        ("action", "withdraw", "suppressed"),
        ("action", "expunge", "deleted"),
        ("action", "reinstate", ""),
        ("status", "deleted", ""),
        ("status", "1", ""),
    ],
)
def test_a_column_says_what_is_not_public(read, column, value, status):
    rows = [{"id": "1", "title": "Moss", column: value}, {"id": "2", column: value}]
    for text in (f"id,title,{column}\n1,Moss,{value}\n2,,{value}\n", json.dumps(rows)):
        moss, *stubs = read(text).records
        assert (moss.status, moss.columns) == (status, {column: str(value).strip()})
        assert stubs == ([stub("2")] if status else [])


def test_a_list_of_deletions_needs_no_titles(read):
    assert read("id;deleted\n7;yes\n").one == stub("7")
    result = read('{"books": [{"title": "Moss"}], "deleted": [{"id": 7}]}')
    assert result.records[1:] == [stub("7")]
