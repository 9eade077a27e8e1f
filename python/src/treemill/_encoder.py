"""Turns tokens and labels into ids, for the datasets of `treemill.torch` and `treemill.geometric`."""

import struct
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from ._errors import TreemillError
from ._nodes import split_token, splitter_for
from ._samples import Samples
from ._vocabulary import END, NO_CLASS, PAD, Vocabularies, Vocabulary

Key = TypeVar("Key", bound=Hashable)

_ROWS_REMEMBERED = 1 << 17


class Rows(dict[Key, bytes], Generic[Key]):
    """Gives each token or path a row of `width` ids, cut or padded.

    Most come up again and again, so their rows are kept as bytes. A sample is then one `join`, with no loop in Python.
    """

    def __init__(self, words_of: Callable[[Key], list[str]], vocabulary: Vocabulary, width: int) -> None:
        self._words_of, self._vocabulary, self._width = words_of, vocabulary, width

    def __missing__(self, key: Key) -> bytes:
        if len(self) >= _ROWS_REMEMBERED:
            self.clear()
        ids = self._vocabulary.encode(self._words_of(key)[: self._width])
        row = self[key] = struct.pack(f"{len(ids)}i", *ids).ljust(4 * self._width, b"\0")
        return row

    def encode(self, keys: Iterable[Key]) -> Tensor:
        """In 32 bits, which embeddings take too, and which halves what a worker must send."""
        rows = np.frombuffer(bytearray().join(map(self.__getitem__, keys)), np.int32)
        return torch.from_numpy(rows.reshape(-1, self._width))


class Encoder:
    def __init__(
        self, user: str, forms: Sequence[str], samples: Samples, vocabularies: Vocabularies, max_label_subtokens: int
    ) -> None:
        """`user` is the class that reads samples of these `forms`."""
        if not isinstance(samples, Samples):
            raise TypeError(f'{user} takes the samples of one holdout, such as dataset["train"].')
        self._samples, self.reader = samples, samples._reader
        form = self.reader.form
        if form not in forms:
            raise TreemillError(
                f'{user} reads {" or ".join(forms)}, and the storage "{self.reader.part.options["name"]}" has {form}.'
            )
        if form != vocabularies.form:
            raise TreemillError(f"The vocabularies were built from {vocabularies.form}, and these samples have {form}.")
        self.vocabularies, self.split = vocabularies, splitter_for(form)
        self._classes = {label: number for number, label in enumerate(vocabularies.classes)}
        self._label_width = require_positive("max_label_subtokens", max_label_subtokens)
        self.reader.records.prepare()

    def position(self, index: int) -> int:
        return self._samples._position(index)

    def class_of(self, label: str) -> int:
        return self._classes.get(label, NO_CLASS)

    def label_subtokens(self, label: str) -> Tensor:
        ids = self.vocabularies.label_subtokens.encode(split_token(label)[: self._label_width])
        return longs([*ids, END] + [PAD] * (self._label_width - len(ids)))


def longs(numbers: int | Sequence[int] | Sequence[Sequence[int]]) -> Tensor:
    """Several times as fast as `torch.tensor`."""
    return torch.from_numpy(np.array(numbers, np.int64))


def require_positive(name: str, value: int) -> int:
    if value < 1:
        raise ValueError(f"{name} must be 1 or more, not {value}.")
    return value
