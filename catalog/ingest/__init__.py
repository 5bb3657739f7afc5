"""Which source is a file, which record is a row, and what changes because of it?

`importer` runs an import. For each file, `choosing` finds the source and `matching` the records:
by their ids, by `pairing` where there are none, or by `documents`' paths. `overlay` says what a
row changes, and `changeset` makes and logs the change, so that `undoing` can take it back.
Rows of the catalog's own exports go by `stamps` to the `corrections`.
"""
