"""Serves a Hugging Face model to treemill: a line of JSON in, and a line out."""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
from importlib.util import find_spec


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="treemill huggingface", description=__doc__)
    add = parser.add_argument
    add("model", help="a name on the hub, or a folder")
    add("--python", help="a Python that has torch and transformers; by default the one on PATH")
    add("--task", choices=["generation", "classification"], help="what a prediction is; by default the model's own")
    add("--tokenizer", help="where it is not the model's own")
    add("--prefix", help='text before each input, such as "summarize: "')
    add("--max-length", type=int, help="the most tokens read of an input; by default 512")
    add("--max-new-tokens", type=int, help="the most tokens written; by default 128")
    add("--beams", type=int, default=1, help="the width of beam search; by default 1, which is greedy")
    add("--pooling", choices=["mean", "first"], help="of the last layer's states, for vectors; by default mean")
    add("--device", help="such as cpu or cuda:1; by default a GPU where there is one")
    add("--trust-remote-code", action="store_true", help="run the Python code that comes with the model")
    return parser.parse_args()


def main() -> None:
    # `treemill train`, and a model that it saved, start this program with one of these.
    role = sys.argv[1] if sys.argv[1:] in (["--train"], ["--saved"]) else None
    options = None if role else parse_arguments()
    if role == "--train":
        # A scheduler signals all of a job's processes, and treemill then needs this one for its last save.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # Whatever a library prints must not pass for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def send(line: str) -> None:
        print(line, file=answers, flush=True)

    needed = ["torch", "transformers", *(["accelerate"] if role == "--train" else [])]
    missing = [name for name in needed if not find_spec(name)]
    if missing:
        problem = f"{sys.executable} lacks {', '.join(missing)}. `treemill setup huggingface` installs what is needed."
        if role:
            send(json.dumps({"refusal": problem}))
        sys.exit(problem)

    import transformers

    from huggingface_adapter.loading import RefusalError, Source
    from huggingface_adapter.server import Server
    from huggingface_adapter.worker import run_worker

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    requests = (json.loads(line) for line in sys.stdin.buffer)
    if options is None:
        run_worker(requests, send)
        return
    try:
        server = Server.open(
            Source(options.model, options.trust_remote_code),
            options.device,
            options.tokenizer,
            task=options.task,
            prefix=options.prefix,
            max_input_tokens=options.max_length,
            max_label_tokens=options.max_new_tokens,
            pooling=options.pooling,
        )
        server.beams = options.beams
        for request in requests:
            send(json.dumps({"outputs": server.answer(request)}))
    except RefusalError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
