"""Mines and reads treemill's datasets. `treemill.torch` and `treemill.geometric` turn them into tensors."""

from ._dataset import Dataset, open_dataset
from ._errors import MissingExtraError, TreemillError, TreemillWarning, UsageError
from ._manifest import Manifest
from ._mining import Progress, mine
from ._sample import Context, Graph, Metadata, Node, Sample
from ._samples import Samples
from ._subwords import node_subwords
from ._vocabulary import END, NO_CLASS, PAD, START, UNKNOWN, Vocabularies, Vocabulary, build_vocabularies

__all__ = [
    "END",
    "NO_CLASS",
    "PAD",
    "START",
    "UNKNOWN",
    "Context",
    "Dataset",
    "Graph",
    "Manifest",
    "Metadata",
    "MissingExtraError",
    "Node",
    "Progress",
    "Sample",
    "Samples",
    "TreemillError",
    "TreemillWarning",
    "UsageError",
    "Vocabularies",
    "Vocabulary",
    "build_vocabularies",
    "mine",
    "node_subwords",
    "open_dataset",
]
