"""Imports records into the store: detects each file's source, links its rows, and applies them.

`importer` runs an import. For each file, `source_detection` finds the source, and `linkage` finds
the stored record of each row. `file_import` then adds and updates records, `field_overlay` says
which fields a row changes, and `changeset` writes and logs each change for `import_undo`. Rows of
the catalog's own exports bypass linkage: `edited_exports` turns them into `corrections`.
"""
