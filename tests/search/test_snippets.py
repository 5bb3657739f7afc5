"""Tests that snippets find and highlight a query's words."""

from catalog.model.record import Record


def shown(spans):
    return "".join(f"[{span.text}]" if span.is_match else span.text for span in spans)


def test_a_snippet_marks_inflections_and_finds_a_match_deep_in_a_long_text(library):
    text = "Calm seas again. " * 5000 + "Then the Whales rose by the café. " + "Calm. " * 500
    library.add([{"title": "Whaling & <b>", "text": text}])
    with library.reading() as reader:
        highlighter = reader.highlighter("the whale cafe -calm")
        snippet = shown(highlighter.snippet(reader.record("r1")))
        assert shown(highlighter.marked("Whaling & <b>")) == "[Whaling] & <b>"
        assert shown(highlighter.snippet(Record(abstract="No match."))) == "No match."
    assert "Then the [Whales] rose by the [café]. Calm." in snippet
    assert len(snippet) < 260
