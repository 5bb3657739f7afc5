"""Writes staff corrections into an imported MARC record for export, leaving other fields intact."""
