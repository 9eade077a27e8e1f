"""What the three models have in common."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

import numpy as np
from torch import Tensor

from ops import dropout
from packing import MOST_PADDING, MOST_PADDING_ON_CUDA, TYPE_SEPARATOR, BagPacker
from saved_model import SavedModel
from weights import Weights

Batch = TypeVar("Batch")


class Network(ABC, Generic[Batch]):
    file_name: ClassVar[str]
    # The options that it has only one value of.
    fixed_options: ClassVar[dict[str, object]]

    def __init__(self, saved: SavedModel, weights: Weights, random: np.random.Generator) -> None:
        self.saved, self.config, self.weights, self.random = saved, saved.config, weights, random
        self.pack_types = BagPacker(saved.vocabularies["types"], TYPE_SEPARATOR.split)
        self.most_padding = MOST_PADDING_ON_CUDA if weights.is_cuda else MOST_PADDING

    @abstractmethod
    def pack(self, lines: list[str]) -> Batch: ...

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """Summed over the samples."""

    def dropout(self, x: Tensor) -> Tensor:
        return dropout(x, self.config["dropout"], self.random)
