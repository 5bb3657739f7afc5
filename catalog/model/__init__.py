"""The data model that all layers share: records and their fields, topics, ids and reports."""
