"""The schema and codec that let Whoosh open and search the index."""
