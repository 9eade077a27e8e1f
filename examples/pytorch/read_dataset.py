"""Reads a holdout of a treemill dataset into PyTorch batches.

python read_dataset.py out/example/java/train/path_contexts.c2s
python read_dataset.py out/trees/java/train/asts.jsonl

A file may also be the .gz that `treemill mine --gzip` wrote.
"""

from __future__ import annotations

import gzip
import json
import random
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, Dataset

PAD, UNKNOWN = 0, 1
FIELDS = ("start", "path", "end")

Vocabulary = dict[str, int]
Tensors = dict[str, Tensor]


def build_vocabulary(counts: Counter[str], size: int = 50_000) -> Vocabulary:
    return {word: index for index, (word, _) in enumerate(counts.most_common(size), start=UNKNOWN + 1)}


def encode(texts: Iterable[str], vocabulary: Vocabulary, width: int) -> Tensor:
    """A row for each text: the ids of its parts, cut or padded to `width`."""
    rows = [[vocabulary.get(part, UNKNOWN) for part in text.split("|")[:width]] for text in texts]
    return torch.tensor([row + [PAD] * (width - len(row)) for row in rows])


def read_lines(file: Path) -> Iterator[bytes]:
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        yield from lines


class LineFile:
    """Reads the line at any offset of a file's text. A .gz file is entered at the block that holds that offset."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.file_offsets, self.text_offsets = [0], [0]
        if file.suffix != ".gz":
            return
        with file.open("rb") as blocks:
            # A block's header ends with its size less one, and the block with the size of its text.
            while header := blocks.read(18):
                self.file_offsets.append(self.file_offsets[-1] + int.from_bytes(header[16:], "little") + 1)
                blocks.seek(self.file_offsets[-1] - 4)
                self.text_offsets.append(self.text_offsets[-1] + int.from_bytes(blocks.read(4), "little"))

    def line_at(self, offset: int) -> bytes:
        with self.file.open("rb") as stored:
            if self.file.suffix != ".gz":
                stored.seek(offset)
                return stored.readline()
            block = bisect_right(self.text_offsets, offset) - 1
            stored.seek(self.file_offsets[block])
            with gzip.open(stored) as text:
                text.read(offset - self.text_offsets[block])
                return text.readline()


class PathContexts(Dataset[Tensors]):
    """The code2seq storage. Only the lines' offsets stay in memory. Give val and test the training vocabularies."""

    def __init__(self, file: Path, vocabularies: dict[str, Vocabulary], max_contexts: int = 200) -> None:
        self.lines, self.vocabularies, self.max_contexts = LineFile(file), vocabularies, max_contexts
        self.offsets: list[int] = []
        offset = 0
        for line in read_lines(file):
            if b" " in line:  # A sample with no context is a label alone.
                self.offsets.append(offset)
            offset += len(line)

    def __len__(self) -> int:
        return len(self.offsets)

    def __getitem__(self, index: int) -> Tensors:
        label, *contexts = self.lines.line_at(self.offsets[index]).decode().split()
        contexts = random.sample(contexts, min(len(contexts), self.max_contexts))
        starts, paths, ends = zip(*(context.split(",") for context in contexts))
        return {
            "label": encode([label], self.vocabularies["labels"], 7)[0],
            "start": encode(starts, self.vocabularies["tokens"], 5),
            "path": encode(paths, self.vocabularies["types"], 9),
            "end": encode(ends, self.vocabularies["tokens"], 5),
        }


def count_vocabularies(file: Path) -> dict[str, Vocabulary]:
    counts: dict[str, Counter[str]] = {"labels": Counter(), "tokens": Counter(), "types": Counter()}
    for line in read_lines(file):
        label, *contexts = line.decode().split()
        counts["labels"].update(label.split("|"))
        for context in contexts:
            start, path, end = context.split(",")
            counts["tokens"].update(f"{start}|{end}".split("|"))
            counts["types"].update(path.split("|"))
    return {name: build_vocabulary(words) for name, words in counts.items()}


def collate(samples: list[Tensors]) -> Tensors:
    """Pads each sample to the most contexts in the batch. `mask` is true where a context is real."""
    batch = {field: pad_sequence([sample[field] for sample in samples], batch_first=True) for field in FIELDS}
    return {**batch, "mask": batch["path"][:, :, 0] != PAD, "label": torch.stack([one["label"] for one in samples])}


def read_tree(line: str | bytes) -> tuple[str, list[str], list[str], Tensor]:
    """A line of the json AST storage: its label, each node's type and token, and (parent, child) columns."""
    sample = json.loads(line)
    nodes = sample["ast"]
    edges = [(parent, child) for parent, node in enumerate(nodes) for child in node["children"]]
    edge_index = torch.tensor(edges, dtype=torch.long).reshape(-1, 2).T
    return sample["label"], [node["typeLabel"] for node in nodes], [node["token"] for node in nodes], edge_index


def main(file: Path) -> None:
    if ".jsonl" in file.suffixes:
        for label, types, _, edges in map(read_tree, read_lines(file)):
            print(label, len(types), "nodes, edges", list(edges.shape))
        return
    dataset = PathContexts(file, count_vocabularies(file))
    for batch in DataLoader(dataset, batch_size=8, shuffle=True, collate_fn=collate):
        print({name: list(tensor.shape) for name, tensor in batch.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
