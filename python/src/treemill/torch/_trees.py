from collections.abc import Sequence

from torch.utils.data import Dataset

from .._encoder import Encoder, Rows, longs, require_positive
from .._samples import Samples
from .._storages.reader import TREES
from .._vocabulary import PAD, Vocabularies
from ._batches import Tensors, collate, describe

_NO_PARENT = -1


class TreeDataset(Dataset[Tensors]):
    """The samples of any tree storage as ids, with the nodes in pre-order. Batch them with `collate_trees`.

    `max_nodes` keeps a tree's first nodes, which are a tree too.
    """

    def __init__(
        self,
        samples: Samples,
        vocabularies: Vocabularies,
        *,
        max_nodes: int | None = None,
        max_subtokens: int = 5,
        max_label_subtokens: int = 6,
    ) -> None:
        self._encoder = Encoder("TreeDataset", [TREES], samples, vocabularies, max_label_subtokens)
        self.samples = samples
        self.max_nodes = None if max_nodes is None else require_positive("max_nodes", max_nodes)
        width = require_positive("max_subtokens", max_subtokens)
        self._tokens = Rows(self._encoder.split, vocabularies.subtokens, width)

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> Tensors:
        reader, position = self._encoder.reader, self._encoder.position(index)
        sample = reader.decode(reader.records[position])
        tree = sample["ast"]
        parents, depths = [_NO_PARENT] * len(tree), [0] * len(tree)
        kept = tree[: self.max_nodes]
        for parent, node in enumerate(kept):
            for child in node["children"]:
                parents[child], depths[child] = parent, depths[parent] + 1
        return {
            "types": longs(self._encoder.vocabularies.types.encode(node["typeLabel"] for node in kept)),
            "tokens": self._tokens.encode(node["token"] for node in kept),
            "parents": longs(parents[: len(kept)]),
            "depths": longs(depths[: len(kept)]),
        } | describe(self._encoder, sample["label"], position)


def collate_trees(samples: Sequence[Tensors]) -> Tensors:
    """Pads each tree to the most nodes in the batch. `mask` is true where a node is not padding."""
    return collate(samples, {"types": PAD, "tokens": PAD, "parents": _NO_PARENT, "depths": 0})
