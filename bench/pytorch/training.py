"""The timed loop. As treemill's threads do, each process packs and differentiates one part of every batch."""

import gc
import multiprocessing
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic

import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset

from adam import Adam
from network import Batch, Network
from samples import SampleFile
from saved_model import SavedModel
from weights import SharedWeights, Weights, shared_zeros


@dataclass(frozen=True)
class Plan:
    warm_up: int
    steps: int
    processes: int
    # Of each process.
    threads: int
    has_loader: bool


class Loader(IterableDataset, Generic[Batch]):
    """Gives each batch with the CPU time that its process has used."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        self.batches = batches

    def __iter__(self) -> Iterator[tuple[Batch, float]]:
        return ((batch, time.process_time()) for batch in self.batches)


class Training(Generic[Batch]):
    def __init__(self, kind: type[Network[Batch]], saved: SavedModel, samples: SampleFile, plan: Plan) -> None:
        self.kind, self.saved, self.samples, self.plan = kind, saved, samples, plan
        self.weights = SharedWeights(saved.read_weights(), plan.processes)
        self.barrier = multiprocessing.get_context("fork").Barrier(plan.processes)
        self.squares = shared_zeros(plan.processes)
        self.losses = shared_zeros(plan.warm_up + plan.steps, plan.processes)
        self.wall_seconds, self.cpu_seconds = shared_zeros(2, plan.processes)

    def run(self) -> dict[str, float]:
        # The collector would otherwise go through all of PyTorch's objects again and again.
        gc.freeze()
        torch.multiprocessing.start_processes(self.work, nprocs=self.plan.processes, start_method="fork")
        losses = self.losses.sum(1)
        return {
            "samples": self.plan.steps * self.saved.config["batchSize"],
            "wallSeconds": float(self.wall_seconds.max()),
            "cpuSeconds": float(self.cpu_seconds.sum()),
            "firstLoss": float(losses[0]),
            "meanLoss": float(losses[self.plan.warm_up :].mean()),
            "parameters": self.weights.count,
        }

    def work(self, process: int) -> None:
        plan, config = self.plan, self.saved.config
        torch.set_num_threads(plan.threads)
        torch.set_flush_denormal(True)
        random = np.random.default_rng([config["seed"], process])
        network = self.kind(self.saved, Weights(self.weights, process), random)
        adam = Adam(self.saved, self.weights, process, plan.processes)
        batches = map(network.pack, self.samples.parts(config["batchSize"], config["seed"], process, plan.processes))
        loaded: Iterator[tuple[Batch, float]] = ((batch, 0.0) for batch in batches)
        if plan.has_loader:
            loaded = iter(DataLoader(Loader(batches), batch_size=None, num_workers=1, multiprocessing_context="fork"))

        def take_steps(count: int) -> tuple[float, float]:
            """Returns the wall and CPU clocks after them."""
            for batch, loader_seconds in islice(loaded, count):
                self.step(network, adam, batch, process)
                cpu_seconds = time.process_time() + loader_seconds
            self.barrier.wait()
            return time.perf_counter(), cpu_seconds

        wall_start, cpu_start = take_steps(plan.warm_up)
        if unread := sorted(network.weights.unread):
            raise ValueError(f"treemill's model has weights that this version does not use: {unread}. Add them to it.")
        wall_end, cpu_end = take_steps(plan.steps)
        self.wall_seconds[process], self.cpu_seconds[process] = wall_end - wall_start, cpu_end - cpu_start

    def step(self, network: Network[Batch], adam: Adam, batch: Batch, process: int) -> None:
        # For the other processes' updates of the step before.
        self.barrier.wait()
        loss = network.loss(batch) / self.saved.config["batchSize"]
        loss.backward()
        self.losses[adam.steps, process] = loss.item()
        self.barrier.wait()
        self.squares[process] = adam.sum_gradients()
        self.barrier.wait()
        adam.update(float(self.squares.sum().sqrt()))
