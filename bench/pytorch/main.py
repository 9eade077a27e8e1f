"""Times training steps of a plain PyTorch model on a treemill dataset, and prints one line of JSON."""

import argparse
import json
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch
from torch import nn

import path_batches
import tree_batches
from code2seq import Code2Seq
from training import Trainer
from treelstm import TreeLSTM

BATCH_SIZE = 64


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=["code2seq", "treelstm"], required=True)
    parser.add_argument("--dataset", type=Path, required=True, help="mined with the code2seq or json AST storage")
    parser.add_argument("--steps", type=int, required=True, help="the steps that are timed")
    parser.add_argument("--warm-up", type=int, required=True, help="the steps before those")
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--target-words", type=int, default=10_000, help="the most subtokens that labels may use")
    parser.add_argument("--sparse", action="store_true", help="sparse gradients and SparseAdam for the embeddings")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.threads, arguments.target_words) < 1 or arguments.warm_up < 0:
        parser.error("--steps, --threads and --target-words must be at least 1, and --warm-up at least 0")
    return arguments


def read_training_lines(dataset: Path, name: str) -> list[str]:
    files = list(dataset.glob(f"*/train/{name}"))
    if len(files) != 1:
        sys.exit(f"error: {dataset} must have one <language>/train/{name}. Mine it with a config from bench/configs.")
    with files[0].open(encoding="utf-8") as file:
        lines = file.readlines()
    if len(lines) < BATCH_SIZE:
        sys.exit(f"error: {files[0]} has fewer samples than one batch of {BATCH_SIZE}. Mine more sources.")
    return lines


def shuffled_batches(lines: list[str], random: Random) -> Iterator[list[str]]:
    """Full batches, epoch after epoch."""
    while True:
        shuffled = random.sample(lines, len(lines))
        for end in range(BATCH_SIZE, len(shuffled) + 1, BATCH_SIZE):
            yield shuffled[end - BATCH_SIZE : end]


def prepare(arguments: argparse.Namespace) -> tuple[nn.Module, Sequence[object]]:
    random = Random(arguments.seed)
    reads_paths = arguments.model == "code2seq"
    lines = read_training_lines(arguments.dataset, path_batches.FILE_NAME if reads_paths else tree_batches.FILE_NAME)
    groups = list(islice(shuffled_batches(lines, random), arguments.warm_up + arguments.steps))
    if reads_paths:
        vocabularies = path_batches.read_vocabularies(lines, arguments.target_words)
        paths = [path_batches.make_batch(group, vocabularies, random) for group in groups]
        return Code2Seq(vocabularies, arguments.sparse), paths
    vocabularies = tree_batches.read_vocabularies(lines, arguments.target_words)
    trees = [tree_batches.make_batch(group, vocabularies) for group in groups]
    return TreeLSTM(vocabularies, arguments.sparse), trees


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(arguments.threads)
    torch.manual_seed(arguments.seed)
    model, batches = prepare(arguments)
    trainer = Trainer(model)

    losses = [trainer.step(batch) for batch in batches[: arguments.warm_up]]
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    losses += [trainer.step(batch) for batch in batches[arguments.warm_up :]]
    wall_seconds, cpu_seconds = time.perf_counter() - wall_start, time.process_time() - cpu_start

    result = {
        "torch": torch.__version__,
        "samples": arguments.steps * BATCH_SIZE,
        "wallSeconds": wall_seconds,
        "cpuSeconds": cpu_seconds,
        "firstLoss": losses[0],
        "lastLoss": losses[-1],
        "parameters": sum(weight.numel() for weight in model.parameters()),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
