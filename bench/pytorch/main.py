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
    parser.add_argument(
        "--device", choices=["cpu", "cuda"], default="cpu", help="on cuda, one thread calls the card and the rest pack"
    )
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
    if arguments.device == "cuda":
        processes, threads, workers = 1, 1, max(1, arguments.threads - 1)
    elif arguments.whole_batches:
        processes, threads, workers = 1, arguments.threads, 1
    else:
        processes, threads, workers = min(arguments.threads, batch_size), 1, 0
    plan = Plan(arguments.warm_up, arguments.steps, processes, threads, workers, torch.device(arguments.device))
    return Training(kind, saved, samples, plan)


def set_up_cuda() -> None:
    if not torch.cuda.is_available():
        sys.exit(
            f"error: PyTorch {torch.__version__} finds no CUDA card. Check its build and the driver, or use the CPU."
        )
    # No TF32, since treemill computes in float32.
    torch.set_float32_matmul_precision("highest")
    # With one card, a thread for the backward pass only adds a handover.
    torch.autograd.set_multithreading_enabled(False)


def main() -> None:
    arguments = parse_arguments()
    # OpenMP's threads do not survive a fork, so none may start before it.
    torch.set_num_threads(1)
    if arguments.device == "cuda":
        set_up_cuda()
    try:
        training = prepare(arguments)
    except FileNotFoundError as error:
        sys.exit(f"error: {error.filename} is missing. Check --start and --dataset.")
    print(json.dumps({"torch": torch.__version__, **training.run()}))


if __name__ == "__main__":
    main()
