"""Record linkage: decides which stored record, if any, each row of an imported file is.

A link says that a row is a stored record, which the row may then update. A possible link says that
it may be: both are kept, and the owner sees a doubtful pair. `linker` links identical rows, then
runs `by_id` and `by_content`. Documents are linked `by_path`.
"""
