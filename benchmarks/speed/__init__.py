"""Benchmarks of indexing and search speed against Tantivy, stock Whoosh and SQLite FTS5."""
