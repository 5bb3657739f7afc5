"""Builds index segments from records, and writes updated indexes."""
