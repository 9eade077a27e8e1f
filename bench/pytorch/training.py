"""The timed loop. As treemill's threads do, each process packs and differentiates one part of every batch.

A card takes whole batches from one process, which waits for it only to read the clock.
"""

import gc
import multiprocessing
import time
from dataclasses import dataclass
from itertools import islice
from typing import Generic

import numpy as np
import torch

from adam import Adam, CpuAdam, CudaAdam
from loader import Loader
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
    # The processes that pack ahead for it.
    workers: int
    device: torch.device


class Training(Generic[Batch]):
    def __init__(self, kind: type[Network[Batch]], saved: SavedModel, samples: SampleFile, plan: Plan) -> None:
        self.kind, self.saved, self.samples, self.plan = kind, saved, samples, plan
        self.weights = SharedWeights(saved.read_weights(), plan.processes, plan.device)
        self.barrier = multiprocessing.get_context("fork").Barrier(plan.processes)
        self.squares = shared_zeros(plan.processes)
        self.losses = shared_zeros(plan.warm_up + plan.steps, plan.processes, device=plan.device)
        self.wall_seconds, self.cpu_seconds = shared_zeros(2, plan.processes)

    def run(self) -> dict[str, float | str]:
        # The collector would otherwise go through all of PyTorch's objects again and again.
        gc.freeze()
        if self.weights.is_cuda:
            # CUDA does not survive a fork.
            self.work(0)
        else:
            torch.multiprocessing.start_processes(self.work, nprocs=self.plan.processes, start_method="fork")
        losses = self.losses.sum(1)
        result: dict[str, float | str] = {
            "samples": self.plan.steps * self.saved.config["batchSize"],
            "wallSeconds": float(self.wall_seconds.max()),
            "cpuSeconds": float(self.cpu_seconds.sum()),
            "firstLoss": float(losses[0]),
            "meanLoss": float(losses[self.plan.warm_up :].mean()),
            "parameters": self.weights.count,
        }
        if self.weights.is_cuda:
            result["card"] = torch.cuda.get_device_name()
            result["deviceMegabytes"] = torch.cuda.max_memory_allocated() / 1e6
        return result

    def work(self, process: int) -> None:
        plan, config = self.plan, self.saved.config
        torch.set_num_threads(plan.threads)
        torch.set_flush_denormal(True)
        torch.manual_seed(config["seed"])
        random = np.random.default_rng([config["seed"], process])
        network = self.kind(self.saved, Weights(self.weights, process), random)
        adam = (
            CudaAdam(self.saved, self.weights)
            if self.weights.is_cuda
            else CpuAdam(self.saved, self.weights, process, self.barrier, self.squares)
        )
        loader = Loader(network, self.samples, plan.workers)
        batches = loader.load(self.samples.parts(config["batchSize"], config["seed"], process, plan.processes))

        def take_steps(count: int) -> tuple[float, float]:
            """Returns the wall and CPU clocks after them."""
            for batch in islice(batches, count):
                self.step(network, adam, batch, process)
            if self.weights.is_cuda:
                torch.cuda.synchronize()
            cpu_seconds = time.process_time() + sum(loader.cpu_seconds.values())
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
        self.losses[adam.steps, process] = loss.detach()
        adam.step()
