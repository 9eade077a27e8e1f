"""The pieces of a packed batch. They hold NumPy arrays, which cost less than tensors to make and to send.

On a card a tensor stands in for each array. So a loss takes only an array's length, a slice or `as_tensor` of it.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from saved_model import Vocabulary

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Key = TypeVar("Key", bound=Hashable)

MASKED_SCORE = np.float32(-1e9)
# A group for attention ends where its padding would pass this many rows, which cost about as much as one more call.
MOST_PADDING = 128
MOST_PADDING_ON_CUDA = 32_768
TYPE_SEPARATOR = re.compile(r"(?<=\w)\|(?=.)", re.ASCII)


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def distinct(keys: Sequence[Key]) -> tuple[list[Key], Ints]:
    """The distinct keys, and each key's index among them."""
    indices = {key: index for index, key in enumerate(dict.fromkeys(keys))}
    return list(indices), ints(map(indices.__getitem__, keys))


def owners_of(sizes: Ints) -> Ints:
    return np.repeat(np.arange(len(sizes)), sizes)


def positions_of(sizes: Ints) -> Ints:
    return np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)


def divisors_of(sizes: Ints) -> Floats:
    """A column that turns the sums of segments into their means."""
    return sizes.clip(min=1).astype(np.float32)[:, None]


def subtokens_of(token: str, most: int) -> list[str]:
    return token.split("|")[:most]


@dataclass(frozen=True)
class Bags:
    """Tokens or types, each a bag of words whose embeddings are summed."""

    ids: Ints
    owners: Ints
    count: int


class BagPacker:
    def __init__(self, vocabulary: Vocabulary, words_of: Callable[[str], list[str]]) -> None:
        self.ids_of = cache(lambda text: vocabulary.encode(words_of(text)))

    def __call__(self, texts: Iterable[str]) -> Bags:
        bags = list(map(self.ids_of, texts))
        return Bags(ints(chain.from_iterable(bags)), owners_of(ints(map(len, bags))), len(bags))


class Layout:
    """The rows of each sample follow those of the one before. Only attention pads them, each group to its own width."""

    def __init__(self, sizes: Ints, groups: list[slice]) -> None:
        self.sizes, self.groups = sizes, groups
        self.starts = sizes.cumsum() - sizes
        is_real = [np.arange(sizes[group].max()) < sizes[group, None] for group in groups]
        self.shapes: list[tuple[int, int]] = [real.shape for real in is_real]
        self.masks: list[Floats] = [~real[:, None, None] * MASKED_SCORE for real in is_real]
        is_real_row = np.concatenate(is_real, axis=None)
        # For each padded row, its packed one, and the reverse. Padding repeats the row before it.
        self.to_padded: Ints = is_real_row.cumsum() - 1
        self.to_packed: Ints = np.flatnonzero(is_real_row)


def group_by_size(sizes: list[int], most_padding: int) -> Layout:
    """The largest sample comes first."""
    firsts, padding = [0], 0
    for sample, size in enumerate(sizes):
        padding += sizes[firsts[-1]] - size
        if padding > most_padding:
            firsts.append(sample)
            padding = 0
    return Layout(ints(sizes), [slice(*ends) for ends in pairwise([*firsts, len(sizes)])])


@dataclass(frozen=True)
class Trie:
    """An LSTM's state depends only on what it has read, so sequences that begin alike share those steps."""

    # For each step and each of its nodes: the input that it reads, and the row of the step before that it goes on from.
    inputs: list[Ints]
    previous: list[Ints]
    # For each element of each sequence, its node, counting through all steps.
    nodes: Ints


def build_trie(elements: Ints, lengths: Ints, first_rows: Ints) -> Trie:
    """`first_rows` has each sequence's row in the state that the LSTM starts from."""
    element_range = elements.max() + 1
    places, rows = lengths.cumsum() - lengths, first_rows
    inputs, previous, nodes, count = [], [], np.empty_like(elements), 0
    for step in range(lengths.max()):
        goes_on = lengths > step
        places, rows, lengths = places[goes_on], rows[goes_on], lengths[goes_on]
        keys, rows = np.unique(rows * element_range + elements[places + step], return_inverse=True)
        inputs.append(keys % element_range)
        previous.append(keys // element_range)
        nodes[places + step] = count + rows
        count += len(keys)
    return Trie(inputs, previous, nodes)
