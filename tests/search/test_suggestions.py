"""Tests autocomplete suggestions of topics, authors and titles."""


def test_suggestions_of_each_kind(sample):
    def suggested(typed):
        return [(suggestion.kind, suggestion.text) for suggestion in sample.suggest(typed)]

    assert ("topic", "Science fiction") in suggested("science fi")
    assert ("author", "Darwin, Charles") in suggested("charles dar")
    assert suggested("on the origin of sp")[0][1].startswith("On the Origin of Species")
    assert suggested("x") == suggested("qqqq") == []
