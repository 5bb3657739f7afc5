"""The inverted index: segments of memory-mapped arrays, and query evaluation over them."""

import warnings

# Whoosh has old-style escapes that Python warns about when it first compiles them.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*whoosh")
