"""Reads a model that `treemill train` saved. Its options, vocabularies and weights are the benchmark's too."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

UNKNOWN = 0
HEADER_LENGTH_BYTES = 8


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self.ids = {word: index for index, word in enumerate(words, 1)}
        self.size = len(words) + 1

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words]


class SavedModel:
    def __init__(self, folder: Path, dataset: Path) -> None:
        card = json.loads((folder / "model.json").read_bytes())
        words = json.loads((folder / "vocabularies.json").read_bytes())
        self.folder = folder
        self.data = find_storage(dataset, card["mining"]["storage"]["name"]) / card["language"]
        # JSON, which treemill has checked.
        self.config: dict[str, Any] = card["config"]
        self.vocabularies = {name: Vocabulary(own) for name, own in words.items()}

    def read_weights(self) -> dict[str, Tensor]:
        with (self.folder / "weights.safetensors").open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(HEADER_LENGTH_BYTES), "little")))
            data = np.fromfile(file, np.uint8)
        del header["__metadata__"]
        return {
            name: torch.from_numpy(data[slice(*entry["data_offsets"])].view(np.float32)).view(entry["shape"])
            for name, entry in header.items()
        }


def find_storage(dataset: Path, name: str) -> Path:
    for storage in json.loads((dataset / "manifest.json").read_bytes())["storages"]:
        if storage["config"]["name"] == name:
            return dataset / str(storage["folder"])
    sys.exit(f"error: {dataset} lacks the model's storage, {name}. Pass the dataset that the model was made from.")
