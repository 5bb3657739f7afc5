"""How do records become a segment, and a new state of the index?"""
