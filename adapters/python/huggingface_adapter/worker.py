"""The process of a model that treemill fine-tunes or has fine-tuned. `src/models/huggingface/worker.ts` drives it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import torch
import transformers

from huggingface_adapter.encoding import Settings
from huggingface_adapter.loading import Json, NotFiniteError, RefusalError, Source, describe_device
from huggingface_adapter.network import Network
from huggingface_adapter.new_model import new_network
from huggingface_adapter.server import Server, purpose_of

if TYPE_CHECKING:
    from huggingface_adapter.tuning import Tuner

OUT_OF_MEMORY = "The GPU is out of memory. Lower maxInputTokens or batchSize, or raise batchParts."


def run_worker(requests: Iterator[Json], send: Callable[[str], None]) -> None:
    """The first request opens the model. Each gets one reply."""

    def reply(content: Json) -> None:
        try:
            line = json.dumps(content, allow_nan=False)
        except ValueError as error:
            raise NotFiniteError from error
        send(line)

    try:
        work(next(requests), requests, reply)
    except RefusalError as error:
        reply({"refusal": str(error)})
    except torch.OutOfMemoryError:
        reply({"refusal": OUT_OF_MEMORY})
    except NotFiniteError:
        reply({"isNotFinite": True})


def work(opening: Json, requests: Iterator[Json], reply: Callable[[Json], None]) -> None:
    server, network = open_model(opening)
    tuner = None
    if "training" in opening:
        # The Trainer is slow to import.
        from huggingface_adapter.tuning import Tuner

        tuner = Tuner(network, opening["training"], opening["scratch"], server.device == "cpu")
        if "checkpoint" in opening:
            tuner.load_checkpoint(opening["checkpoint"])
    model = network.model
    device = model.device
    reply({"parameters": model.num_parameters(), "device": describe_device(device), "isOnGpu": device.type != "cpu"})
    if tuner is None:
        for request in requests:
            reply(answer(server, request))
    else:
        tuner.parts = parts_of_steps(tuner, server, requests, reply)
        tuner.train()


def open_model(opening: Json) -> tuple[Server, Network]:
    source = Source(opening["model"], opening["trustsCode"])
    device = "cpu" if opening["usesCpu"] else None
    if "new" not in opening:
        server = Server.open(source, device)
        return server, server.network(purpose_of(server.encoder.settings.task, server.encoder))
    new = opening["new"]
    transformers.set_seed(new["seed"])
    settings = Settings(**new["settings"], is_tuned=True)
    network = new_network(source, settings, new.get("classes"), new["characters"])
    server = Server(source, network.model.config, network.encoder, device)
    server.networks[purpose_of(settings.task, network.encoder)] = network
    return server, network


def parts_of_steps(
    tuner: Tuner, server: Server, requests: Iterator[Json], reply: Callable[[Json], None]
) -> Iterator[Json]:
    for request in requests:
        if "samples" in request:
            yield from tuner.parts_of(request)
            reply({"loss": tuner.loss})
        elif "weightsTo" in request:
            tuner.save_weights(Path(request["weightsTo"]), request["notes"])
            reply({})
        elif "checkpointTo" in request:
            tuner.save_checkpoint(request["checkpointTo"], request["notes"])
            reply({})
        else:
            reply(survey(server, request["survey"]) if "survey" in request else answer(server, request))
    raise SystemExit


def answer(server: Server, request: Json) -> Json:
    is_prompt = server.encoder.settings.task == "generation" and server.encoder.is_decoder
    is_cut = any(server.encoder.input(given, is_prompt).is_cut for given in request["inputs"])
    return {"outputs": server.answer(request), "isCut": is_cut}


def survey(server: Server, samples: list[Json]) -> Json:
    """Counts what the tokenizer loses of some training samples."""
    encoder = server.encoder
    writes = encoder.settings.task == "generation"
    labels = [(own["target"], encoder.label(own["target"])) for own in samples if writes]
    changed = [[text, encoder.decode(own.ids)] for text, own in labels if not own.is_cut]
    return {
        "cutInputs": sum(encoder.input(own["input"], writes and encoder.is_decoder).is_cut for own in samples),
        "cutLabels": sum(own.is_cut for _, own in labels),
        "changedLabels": [pair for pair in changed if pair[0] != pair[1]],
    }
