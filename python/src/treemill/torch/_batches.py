from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import get_worker_info

from .._encoder import Encoder, longs

Tensors = dict[str, Tensor]


def describe(encoder: Encoder, label: str, position: int) -> Tensors:
    """What every sample has."""
    return {
        "label": longs(encoder.class_of(label)),
        "label_subtokens": encoder.label_subtokens(label),
        "position": longs(position),
    }


def collate(samples: Sequence[Tensors], paddings: Mapping[str, int]) -> Tensors:
    """Pads the keys of `paddings` to the longest sample, and stacks the others."""
    batch = {}
    for key in samples[0]:
        tensors = [sample[key] for sample in samples]
        batch[key] = pad_sequence(tensors, True, paddings[key]) if key in paddings else torch.stack(tensors)
    key = next(iter(paddings))
    lengths = longs([len(sample[key]) for sample in samples])
    batch["mask"] = torch.arange(batch[key].shape[1]) < lengths[:, None]
    return _SentByValue(batch) if get_worker_info() else batch


class _SentByValue(dict[str, Tensor]):
    """A batch that leaves its worker as arrays in the pipe, and arrives as a plain dict of tensors.

    PyTorch would send each tensor through shared memory of its own, which takes a quarter of a worker's time.
    """

    def __reduce__(self) -> tuple[Callable[[Mapping[str, object]], object], tuple[Mapping[str, object]]]:
        # A collate function that wraps ours may have added values of any kind.
        return _received, ({key: _Array(value.numpy()) if _is_ids(value) else value for key, value in self.items()},)


class _Array(NamedTuple):
    array: object


def _is_ids(value: object) -> bool:
    return isinstance(value, Tensor) and value.is_cpu and value.dtype in (torch.int32, torch.int64, torch.bool)


def _received(sent: Mapping[str, object]) -> dict[str, object]:
    return {key: torch.from_numpy(value.array) if isinstance(value, _Array) else value for key, value in sent.items()}
