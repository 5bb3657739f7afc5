"""Tests that the sample books have all their fields and cluster into recognisable topics."""


def test_every_book_is_complete(sample):
    books = list(sample.export())
    assert len(books) >= 300
    for book in books:
        assert all(book[field] for field in ("title", "authors", "year", "subjects", "abstract"))


def test_its_topics_are_the_subjects_that_a_reader_would_see(sample):
    labels = " | ".join(topic.label for topic in sample.topics()).lower()
    for subject in ("cook", "mathematics", "music", "science fiction", "economics", "programming"):
        assert subject in labels
