"""Indexing and search beside Tantivy, stock Whoosh and SQLite FTS5."""
