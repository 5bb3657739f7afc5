"""Which records hold these words?"""

import warnings

# Whoosh has old-style escapes that Python warns about when it first compiles them.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*whoosh")
