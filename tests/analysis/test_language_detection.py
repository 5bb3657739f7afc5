"""Tests that each word is stemmed in its detected language, in catalogs that mix languages."""

from support import found, titled


def test_each_language_has_its_own_inflections(library):
    library.add(
        [
            {"title": "The horses of the north", "language": "en"},
            {"title": "A life of war and of wares", "language": "en"},
            {"title": "Of the sea and its fisheries", "language": "en"},
            {"title": "Les chevaux de la Camargue", "language": "fre", "subjects": "Fisheries"},
            {"title": "Die Häuser und die Gärten der Stadt"},
        ],
        cluster=False,
    )
    assert found(library, "horse") == ["The horses of the north"]
    assert found(library, "cheval") == ["Les chevaux de la Camargue"]
    assert found(library, "haus") == ["Die Häuser und die Gärten der Stadt"]
    assert len(found(library, "fishery")) == 2


def test_a_foreign_stemmer_does_not_join_english_words(library):
    english = [{"title": title, "language": "en"} for title in ("The war", "The wares", "The sea")]
    library.add([*english, {"title": "Die Häuser", "language": "de"}], cluster=False)
    assert found(library, "wares") == ["The wares"]


def test_one_foreign_title_does_not_decide_the_language_of_many_short_ones(library):
    kinds = "folk", "tap", "line", "barn", "ice", "square", "pole", "clog", "swing", "step"
    short = [f"{kind} dancing" for kind in kinds]
    library.add(titled(*short, "Le tour de la France"), cluster=False)
    assert len(found(library, "dances")) == 10
