"""Extracts from an index segment the term counts and text that clustering and labelling use."""
