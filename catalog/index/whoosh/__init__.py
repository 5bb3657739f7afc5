"""The schema and codec through which Whoosh reads our segments."""
