"""Generates each topic's label, keywords and see-also links from its records."""
