"""How does a file become records?

`walking` finds the files, `files` unpacks and decodes each, and `detecting` names its format.
That format's reader, in `readers`, cuts it into named cells. A `crosswalk` says which cell fills
which field, `mapper` puts the owner's `--map` on top, and `cleaning` gives the value.

The other modules are what several readers share, and none of them imports a reader.
"""
