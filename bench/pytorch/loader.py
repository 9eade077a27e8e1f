"""Packs a process's part of each batch: when it is needed, or ahead of that in worker processes."""

import os
import time
from collections.abc import Iterator
from typing import Generic

import numpy as np
from torch.utils.data import DataLoader

from network import Batch, Network
from parcel import Parcel, wrap
from samples import SampleFile


class Loader(Generic[Batch]):
    def __init__(self, network: Network[Batch], samples: SampleFile, workers: int) -> None:
        self.network, self.samples, self.workers = network, samples, workers
        # The CPU time that each worker has used, by its process id.
        self.cpu_seconds: dict[int, float] = {}

    def load(self, parts: Iterator[list[int]]) -> Iterator[Batch]:
        """Each part has the numbers of its lines."""
        if self.workers == 0:
            yield from (self.network.pack(self.samples[part]) for part in parts)
            return
        weights = self.network.weights
        for packed, worker, seconds in DataLoader(
            self.samples,
            batch_size=None,
            sampler=parts,
            collate_fn=self.pack_in_worker,
            num_workers=self.workers,
            worker_init_fn=self.seed_worker,
            multiprocessing_context="fork",
            pin_memory=weights.is_cuda,
        ):
            self.cpu_seconds[worker] = seconds
            yield packed.unwrap(weights.device) if weights.is_cuda else packed

    def seed_worker(self, worker: int) -> None:
        self.network.random = np.random.default_rng([self.network.config["seed"], worker])

    def pack_in_worker(self, lines: list[str]) -> tuple[Batch | Parcel[Batch], int, float]:
        batch = self.network.pack(lines)
        return wrap(batch) if self.network.weights.is_cuda else batch, os.getpid(), time.process_time()
