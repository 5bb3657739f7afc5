"""Runs a clustering algorithm recursively and turns its clusters into a browsable topic tree."""
