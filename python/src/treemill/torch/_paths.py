from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from .._encoder import Encoder, Rows, require_positive
from .._nodes import split_token
from .._samples import Samples
from .._storages.paths import PathReader
from .._storages.reader import CODE2SEQ, CODE2VEC
from .._vocabulary import PAD, UNKNOWN, Vocabularies
from ._batches import Tensors, collate, describe
from ._fields import MOST_TYPES, Contexts, Fields, NumberedPaths, Offsets, encode_fields

# For a storage that was mined with `length: null`.
_UNBOUNDED_PATH_LENGTH = 32


class PathDataset(Dataset[Tensors]):
    """The samples of `code2seq` or `code2vec` as ids. Batch them with `collate_paths`.

    A sample with more than `max_contexts` gives a uniform choice of them. With `resample`, which is the default in
    `train` and `data`, each read draws anew from PyTorch's generator. Otherwise the choice is always the same.
    """

    def __init__(
        self,
        samples: Samples,
        vocabularies: Vocabularies,
        *,
        max_contexts: int = 200,
        max_subtokens: int = 5,
        max_path_length: int | None = None,
        max_label_subtokens: int = 6,
        resample: bool | None = None,
    ) -> None:
        self._encoder = Encoder("PathDataset", [CODE2SEQ, CODE2VEC], samples, vocabularies, max_label_subtokens)
        self._reader = cast(PathReader, self._encoder.reader)
        self.samples = samples
        self._max_contexts = require_positive("max_contexts", max_contexts)
        self.resample = samples.holdout in ("train", "data") if resample is None else resample
        self._tokens = Rows(self._subtokens, vocabularies.subtokens, require_positive("max_subtokens", max_subtokens))
        options = self._reader.part.options
        if max_path_length is None:
            max_path_length = options["length"] or _UNBOUNDED_PATH_LENGTH
        width = require_positive("max_path_length", max_path_length)
        self._encode_paths: Callable[[Fields], Tensor] = (
            NumberedPaths(self._reader.node_types, vocabularies.types, width).encode
            if options.get("nodesToNumbers") and len(self._reader.node_types) <= MOST_TYPES
            else partial(encode_fields, rows=Rows(self._reader.path, vocabularies.types, width))
        )

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> Tensors:
        return self._read([index])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[Tensors]:
        """A DataLoader asks for a whole batch through this, which is several times as fast."""
        if type(self).__getitem__ is not PathDataset.__getitem__:
            # The DataLoader would otherwise pass over what a subclass does to each sample.
            return [self[index] for index in indices]
        return self._read(indices)

    def _read(self, indices: Sequence[int]) -> list[Tensors]:
        positions = [self._encoder.position(index) for index in indices]
        lines = self._reader.lines.read(positions)
        contexts = Contexts(lines)
        starts, paths, ends = contexts.fields(self._choose(contexts.counts, positions))
        columns = {
            "start": encode_fields(starts, self._tokens),
            "path": self._encode_paths(paths),
            "end": encode_fields(ends, self._tokens),
        }
        counts = [min(count, self._max_contexts) for count in contexts.counts]
        samples = [
            describe(self._encoder, line.partition(b" ")[0].decode(), position)
            for line, position in zip(lines, positions, strict=True)
        ]
        for key, column in columns.items():
            for sample, count, rows in zip(samples, counts, column.split_with_sizes(counts), strict=True):
                # Attention over no context is NaN, and leaving the sample out would flatter a score.
                sample[key] = rows if count else rows.new_tensor([[UNKNOWN] + [PAD] * (rows.shape[1] - 1)])
        return samples

    def _choose(self, counts: Sequence[int], positions: Sequence[int]) -> Offsets | slice:
        if max(counts) <= self._max_contexts:
            return slice(None)
        chosen, first = [], 0
        for count, position in zip(counts, positions, strict=True):
            if count <= self._max_contexts:
                chosen.append(np.arange(first, first + count))
            else:
                generator = None if self.resample else torch.Generator().manual_seed(position)
                order = torch.randperm(count, generator=generator, device="cpu").numpy()
                chosen.append(first + order[: self._max_contexts])
            first += count
        return np.concatenate(chosen)

    def _subtokens(self, stored: bytes) -> list[str]:
        return split_token(self._reader.token(stored))


def collate_paths(samples: Sequence[Tensors]) -> Tensors:
    """Pads each sample to the most contexts in the batch. `mask` is true where a context is not padding."""
    return collate(samples, {"start": PAD, "path": PAD, "end": PAD})
