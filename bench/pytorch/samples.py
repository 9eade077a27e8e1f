"""The training holdout's lines, in batches."""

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

    def parts(self, batch_size: int, seed: int, part: int, parts: int) -> Iterator[list[str]]:
        """One part of each full batch, epoch after epoch. Samples are dealt out and back, the longest first."""
        random = Random(seed)
        order = list(range(len(self.lengths)))
        with self.path.open("rb", buffering=0) as file:

            def read(line: int) -> str:
                file.seek(self.offsets[line])
                return file.read(self.lengths[line]).decode().rstrip("\n")

            while True:
                random.shuffle(order)
                for end in range(batch_size, len(order) + 1, batch_size):
                    batch = sorted(order[end - batch_size : end], key=self.lengths.__getitem__, reverse=True)
                    yield [read(line) for line in batch[part :: 2 * parts] + batch[2 * parts - 1 - part :: 2 * parts]]
