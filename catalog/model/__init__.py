"""The data that the layers pass to each other: records, their fields, topics and reports."""
