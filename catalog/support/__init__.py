"""Utilities that know nothing of records: array files, spooling, file errors, instance paths."""
