"""Tests of reading BibTeX, and of converting text to LaTeX and back."""

from hypothesis import given
from hypothesis import strategies as st

from catalog.formats.readers import latex


def test_bibtex(read):
    result = read(
        r"""% A comment
@string{fen = "Fen"}
@book{dykes,
  author = {Varga, Ilse and {Office of Dykes and Canals} and others},
  title = {{\'E}cluses \& {DNA} at 50% -- a M{\"u}ller $\alpha$ study},
  publisher = fen # " Press", month = oct, year = 1962,
  keywords = {locks}, keywords = {canals}, file = {/data/dykes.pdf},
}
@article{broken, title = {Never closed,
@incollection{dykes, title = "Same key, #1", crossref = {whole}}
@web_page{, title = {No key}}
@book{whole, title = {The whole}, year = {1970}}
"""
    )
    dykes, chapter, *_ = result.records
    assert result.titles[1:] == ["Same key, #1", "No key", "The whole"]
    assert dykes.title == "Écluses & DNA at 50% – a Müller α study"
    assert dykes.authors == ("Varga, Ilse", "Office of Dykes and Canals")
    assert (dykes.publisher, dykes.subjects) == ("Fen Press", ("locks", "canals"))
    assert dykes.columns == {"month": "oct", "file": "/data/dykes.pdf"}
    assert (chapter.year, chapter.publisher) == (1970, "The whole")
    assert [reject.place for reject in result.rejects] == ["line 9"]


@given(st.text("ab\\{}$&%#_^~é"))
def test_text_survives_latex(text):
    assert latex.to_text(latex.from_text(text)) == text
