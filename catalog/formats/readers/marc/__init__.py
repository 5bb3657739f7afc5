"""MARC readers: each serialisation is parsed to a `MarcRecord`, then mapped by `crosswalk`."""
