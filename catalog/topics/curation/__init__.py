"""Applies staff edits to a tree, and carries topic ids and edits over to the next tree."""
