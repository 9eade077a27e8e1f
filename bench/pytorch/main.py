"""Times the training of a treemill model in tuned PyTorch, and prints one line of JSON."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import torch

from code2seq import Code2Seq
from network import Network
from samples import SampleFile
from saved_model import SavedModel
from training import Plan, Training
from transformer import Transformer
from treelstm import TreeLSTM

# Each has a type of batch of its own.
NETWORKS: dict[str, type[Network[Any]]] = {"code2seq": Code2Seq, "treelstm": TreeLSTM, "transformer": Transformer}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=NETWORKS, required=True)
    parser.add_argument("--start", type=Path, required=True, help="a treemill model: options, vocabularies, weights")
    parser.add_argument("--dataset", type=Path, required=True, help="the one that the model was made from, not gzipped")
    parser.add_argument("--steps", type=int, required=True, help="the steps that are timed")
    parser.add_argument("--warm-up", type=int, required=True, help="the steps before those")
    parser.add_argument("--threads", type=int, required=True, help="by default, each is a process with part of a batch")
    parser.add_argument("--whole-batches", action="store_true", help="one process has all threads, and a loader packs")
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.warm_up, arguments.threads) < 1:
        parser.error("--steps, --warm-up and --threads must be at least 1")
    return arguments


def prepare(arguments: argparse.Namespace) -> Training[Any]:
    kind, saved = NETWORKS[arguments.model], SavedModel(arguments.start, arguments.dataset)
    for option, value in {"name": arguments.model, "task": "generation", **kind.fixed_options}.items():
        if saved.config[option] != value:
            sys.exit(f"error: {arguments.start} has {option}: {saved.config[option]}. Train one with {value}.")
    samples, batch_size = SampleFile(saved.data / "train" / kind.file_name), saved.config["batchSize"]
    if len(samples.lengths) < batch_size:
        sys.exit(f"error: {samples.path} has fewer samples than one batch of {batch_size}. Mine more sources.")
    processes, threads = (1, arguments.threads) if arguments.whole_batches else (min(arguments.threads, batch_size), 1)
    plan = Plan(arguments.warm_up, arguments.steps, processes, threads, has_loader=arguments.whole_batches)
    return Training(kind, saved, samples, plan)


def main() -> None:
    arguments = parse_arguments()
    # OpenMP's threads do not survive a fork, so none may start before it.
    torch.set_num_threads(1)
    try:
        training = prepare(arguments)
    except FileNotFoundError as error:
        sys.exit(f"error: {error.filename} is missing. Check --start and --dataset.")
    print(json.dumps({"torch": torch.__version__, **training.run()}))


if __name__ == "__main__":
    main()
