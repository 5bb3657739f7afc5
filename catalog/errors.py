"""Errors that a user can act on. Each message is one line that names the cause."""


class CatalogError(Exception):
    """The request cannot be carried out, and the catalog is as it was."""


class NotFoundError(CatalogError):
    """No record or topic has that id."""


class NoRecordsError(CatalogError):
    def __init__(self) -> None:
        super().__init__("There are no records to cluster. Add some with: catalog add FILE")


class DamagedStoreError(CatalogError):
    """SQLite finds that the store's file is corrupt."""


class QueryError(CatalogError):
    """A search is past a stated limit, or one of its options makes no sense."""


class UnreadableError(CatalogError):
    """A file cannot be imported."""


class QuestionError(CatalogError):
    """An import needs the owner's word: which source a file is, or that a risk is meant."""


class PluginError(CatalogError):
    """An algorithm is missing or broken, or was given a setting that it does not take."""
