"""Writes corrections into an imported MARC record, and leaves the rest of it as it came."""
