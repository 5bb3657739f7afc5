"""How does a tree take in new records, edits and its own successor?"""
