"""Files records into an unpublished tree for a preview, without changing the catalog."""

from pathlib import Path
from tempfile import TemporaryDirectory

from catalog.index.index import Index
from catalog.support.array_file import save_arrays
from catalog.topics.clustering import Clustering
from catalog.topics.filing import file_docs, profile_arrays
from catalog.topics.profiles import Profiles, profile_path


def with_all_filed(clustering: Clustering, index: Index) -> Clustering:
    """Give every live record a primary leaf, by temporary profiles of this clustering."""
    docs = clustering.unassigned_docs(index)
    if not len(docs):
        return clustering
    tree = clustering.to_tree(index)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for base, segment in index.segments_with_bases():
            arrays = profile_arrays(segment, base, index, tree)
            save_arrays(profile_path(Path(folder), segment), arrays)
        profiles = Profiles.open(Path(folder), index, tree)
        return clustering.reassigned(file_docs(docs, index, index, profiles))
