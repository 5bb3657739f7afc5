"""How does a file become records?

`walking` finds and opens files, `detecting` names each one's format, and that format's reader
cuts it into named cells. A `crosswalk` then says which cell fills which field, and `cleaning`
gives the value. No reader cleans anything itself.
"""
