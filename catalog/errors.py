"""The exceptions that the catalog raises. Each message is one line that names the cause."""


class CatalogError(Exception):
    """The base of every error that a user can act on. The failed call has changed nothing."""


class NotFoundError(CatalogError):
    """No record, topic, source, import or other item has that id, or the caller may not see it."""


class NoRecordsError(CatalogError):
    """A tree was requested for a catalog that has no live records."""

    def __init__(self) -> None:
        super().__init__("There are no records to cluster. Add some with: catalog add FILE")


class DamagedStoreError(CatalogError):
    """The SQLite file is corrupt, truncated or lost. `Catalog.restore` can replace it."""


class LockTimeoutError(CatalogError):
    """Another change held the write lock for longer than this one would wait."""


class QueryError(CatalogError):
    """A search or export exceeds a documented limit, or has an invalid option."""


class UnreadableError(CatalogError):
    """An input to an import is missing, or cannot be read as records."""


class QuestionError(CatalogError):
    """An import or its undo needs a decision: which source a file is, or `force` for a risk."""


class PluginError(CatalogError):
    """A clustering algorithm is missing or broken, or was given a setting that it does not take."""


class RebuildingError(Exception):
    """The call needs the index or the tree, which a background thread is still rebuilding.

    Only `Catalog.reading(max_wait=...)` and its readers raise it. It is not a `CatalogError`,
    because nothing is wrong and the same call will succeed later.
    """
