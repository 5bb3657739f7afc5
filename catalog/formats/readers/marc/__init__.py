"""MARC 21. Each serialisation is read into a `Marc`, and `fields` makes a record of that."""
