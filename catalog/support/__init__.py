"""Plumbing that knows nothing of records: arrays on disk, temporary files and folders."""
