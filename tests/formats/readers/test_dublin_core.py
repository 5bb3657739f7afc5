"""Tests of reading Dublin Core XML, alone and in OAI-PMH responses."""


def test_dublin_core_from_a_repository(read):
    result = read(
        """<OAI-PMH xmlns:dc="http://purl.org/dc/elements/1.1/"><ListRecords>
<record><header status="deleted"><identifier>oai:x:1</identifier></header></record>
<record><header><identifier>oai:x:2</identifier></header><metadata><dc>
  <dc:title>Moss</dc:title><dc:title>Mousse</dc:title><dc:creator>Varga, Ilse</dc:creator>
  <dc:date>2018-05-03T18:09:08Z</dc:date><dc:date>1962</dc:date>
  <dc:description>Soft.</dc:description>
  <dc:description>Submitted by Someone (s@example.org) on 2018-05-03</dc:description>
  <dc:identifier>https://doi.org/10.1000/182</dc:identifier>
</dc></metadata></record></ListRecords></OAI-PMH>"""
    )
    deleted, record = result.records
    assert (record.source_id, record.title, record.year) == ("oai:x:2", "Moss", 1962)
    assert (record.abstract, record.identifiers) == ("Soft.", ("doi:10.1000/182",))
    assert (deleted.source_id, deleted.status) == ("oai:x:1", "deleted")


def test_dublin_core_keeps_the_words_inside_markup(read):
    fields = "<title>On <i>Sphagnum</i> moss</title><description>&lt;p>Soft&lt;/p></description>"
    record = read(f'<dc xmlns="http://purl.org/dc/elements/1.1/">{fields}</dc>').one
    assert (record.title, record.abstract) == ("On Sphagnum moss", "Soft")
    fields = "<title><i>Sphagnum</i> moss</title> stray"
    record = read(f'<dc xmlns="http://purl.org/dc/elements/1.1/">{fields}</dc>').one
    assert (record.title, record.columns) == ("Sphagnum moss", {"i": "Sphagnum"})
