"""Parses a batch's lines of path contexts with NumPy.

A sample has 600 fields, and making a Python object of each would take longer than all the rest. So a field is only a
start and an end in the batch's text.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._encoder import Rows
from .._vocabulary import PAD, Vocabulary

Offsets: TypeAlias = NDArray[np.intp]

_WORD_BYTES = 8
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD_BYTES + 1)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_DIGITS = 4
MOST_TYPES = 10**_DIGITS


class Fields(NamedTuple):
    text: bytes
    starts: Offsets
    ends: Offsets

    def numbers_at(self, offsets: Offsets, size: int) -> NDArray[np.uint64]:
        """The `size` bytes from each offset, as a little-endian number."""
        return np.ndarray(len(self.text) - size + 1, f"<u{size}", self.text, strides=(1,))[offsets]


class Contexts:
    def __init__(self, lines: Sequence[bytes]) -> None:
        # Room for `numbers_at` to read past the last field.
        self._text = b"\n".join([b"", *lines, b"_" * 2 * _WORD_BYTES])
        characters = np.frombuffer(self._text, np.uint8)
        # Tokens and labels have their commas, spaces and control characters escaped.
        gaps = (characters <= ord(" ")).nonzero()[0]
        is_space = characters[gaps] == ord(" ")
        commas, spaces = (characters == ord(",")).nonzero()[0], is_space.nonzero()[0]
        self._separators = [gaps[spaces], commas[::2], commas[1::2], gaps[spaces + 1]]
        self.counts: list[int] = (np.diff((~is_space).nonzero()[0]) - 1).tolist()
        """How many contexts each line has."""

    def fields(self, chosen: Offsets | slice) -> list[Fields]:
        """The starts, paths and ends of some contexts, which are numbered through all the lines."""
        separators = [offsets[chosen] for offsets in self._separators]
        return [Fields(self._text, separators[at] + 1, separators[at + 1]) for at in range(3)]


def encode_fields(fields: Fields, rows: Rows[bytes]) -> Tensor:
    """Looks up each field's row. A token is in many contexts, so most fields take the row of an equal one."""
    text, starts, ends = fields
    lengths, own = ends - starts, np.arange(len(starts))
    head = fields.numbers_at(starts, _WORD_BYTES) & _FIRST_BYTES.take(lengths, mode="clip")
    tail = fields.numbers_at(starts + _WORD_BYTES, _WORD_BYTES) & _FIRST_BYTES.take(lengths - _WORD_BYTES, mode="clip")
    bits = len(starts).bit_length() + 1
    slots = ((head * _MIXER + tail) * _MIXER >> np.uint64(64 - bits)).astype(np.intp)
    table = np.empty(1 << bits, np.intp)
    table[slots] = own
    # The hash only suggests a twin. A field that differs from it, or is too long to tell, is looked up itself.
    twins = table[slots]
    is_equal = (head[twins] == head) & (tail[twins] == tail) & (lengths[twins] == lengths)
    twins = np.where(is_equal & (lengths <= 2 * _WORD_BYTES), twins, own)
    distinct = (twins == own).nonzero()[0]
    found = rows.encode(
        [text[start:end] for start, end in zip(starts[distinct].tolist(), ends[distinct].tolist(), strict=True)]
    )
    own[distinct] = np.arange(len(distinct))
    return torch.from_numpy(found.numpy().take(own[twins], axis=0))


class NumberedPaths:
    """Encodes paths such as `105|217|252`, which are too varied to look up whole.

    The low half of a digit's byte is its value, and that of `|` and of `,` is 12. So the low halves of four bytes tell
    which number starts there and how long it is, and they index two tables.
    """

    def __init__(self, node_types: Sequence[str], vocabulary: Vocabulary, width: int) -> None:
        """`node_types` is indexed by the stored numbers, which start at 1. It has at most MOST_TYPES."""
        keys = np.arange(1 << 4 * _DIGITS)
        numbers, lengths = np.zeros_like(keys), np.zeros_like(keys)
        for place in range(_DIGITS):
            digits = keys >> 4 * place & 15
            goes_on = (lengths == place) & (digits < 10)
            numbers = np.where(goes_on, 10 * numbers + digits, numbers)
            lengths += goes_on
        self._ids = np.array([PAD, *vocabulary.encode(node_types[1:])], np.int32).take(numbers, mode="clip")
        self._strides, self._width = (lengths + 1).astype(np.uint8), width

    def encode(self, paths: Fields) -> Tensor:
        rows, offsets = np.empty((len(paths.starts), self._width), np.int32), paths.starts
        for step in range(self._width):
            halves = paths.numbers_at(offsets, _DIGITS) & 0x0F0F0F0F
            pairs = (halves | halves >> 4) & 0x00FF00FF
            keys = ((pairs | pairs >> 8) & 0xFFFF).astype(np.intp)
            rows[:, step] = self._ids.take(keys)
            # A path that has ended stays at its comma, which reads as padding.
            offsets = np.minimum(offsets + self._strides.take(keys), paths.ends)
        return torch.from_numpy(rows)
