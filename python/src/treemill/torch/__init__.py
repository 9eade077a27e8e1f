"""PyTorch datasets of path contexts and of trees, with their collate functions."""

from .._extras import require

require("torch", "torch", "numpy", needed_by="treemill.torch")

from ._paths import PathDataset, collate_paths  # noqa: E402
from ._trees import TreeDataset, collate_trees  # noqa: E402

__all__ = ["PathDataset", "TreeDataset", "collate_paths", "collate_trees"]
