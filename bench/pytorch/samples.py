"""The training holdout's lines, in batches."""

import os
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random


class SampleFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            self.lengths = [len(line) for line in file]
        self.offsets = [0, *accumulate(self.lengths)]

    def __getitem__(self, lines: list[int]) -> list[str]:
        with self.path.open("rb", buffering=0) as file:
            read = [os.pread(file.fileno(), self.lengths[line], self.offsets[line]) for line in lines]
        return [line.decode().rstrip("\n") for line in read]

    def parts(self, batch_size: int, seed: int, part: int, parts: int) -> Iterator[list[int]]:
        """One part of each full batch, epoch after epoch. Samples are dealt out and back, the longest first."""
        random = Random(seed)
        order = list(range(len(self.lengths)))
        while True:
            random.shuffle(order)
            for end in range(batch_size, len(order) + 1, batch_size):
                batch = sorted(order[end - batch_size : end], key=self.lengths.__getitem__, reverse=True)
                yield batch[part :: 2 * parts] + batch[2 * parts - 1 - part :: 2 * parts]
