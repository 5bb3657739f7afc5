"""The SQLite store: its schema, connections and queries, for all data that cannot be rebuilt."""
