"""Reads import files (MARC, CSV, RIS, BibTeX, PDF and others) into records.

`walker` finds the files, `input_file` decompresses and decodes each, and `detection` identifies its
format. That format's reader, in `readers`, parses it into named cells. A `crosswalk` says which
cell fills which field, `mapper` applies the owner's `--map` on top, and the cleaners in
`catalog.model.cleaning` give each value.

The other modules are shared by several readers, and import none of them.
"""
