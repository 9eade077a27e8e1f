"""Answers the requests of treemill's protocol for a model command."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import torch

from huggingface_adapter.encoding import Encoder, Input, Settings
from huggingface_adapter.loading import Json, RefusalError, Source, Untyped, best_device
from huggingface_adapter.network import Network

HEADS = {
    "generation": "AutoModelForSeq2SeqLM",
    "continuation": "AutoModelForCausalLM",
    "classification": "AutoModelForSequenceClassification",
    "vectors": "AutoModel",
    "fill": "AutoModelForMaskedLM",
}
# Counting each beam.
ROWS_AT_ONCE = 16


def purpose_of(task: str | None, encoder: Encoder) -> str:
    """A key of HEADS."""
    if task == "generation":
        return "continuation" if encoder.is_decoder else task
    return "classification" if task == "classification" else "vectors"


class Server:
    def __init__(self, source: Source, config: Untyped, encoder: Encoder, device: str | None = None) -> None:
        self.source = source
        self.config = config
        self.encoder = encoder
        self.device = device or best_device()
        self.networks: dict[str, Network] = {}
        self.beams = 1

    @classmethod
    def open(cls, source: Source, device: str | None, tokenizer: str | None = None, **changes: Untyped) -> Server:
        """`changes` are to its Settings, which for a fine-tuned model are those of its training."""
        config = source.config()
        given = {name: value for name, value in changes.items() if value is not None}
        settings = Settings(**{**getattr(config, "treemill", {}), **given})
        encoder = Encoder(replace(source, name=tokenizer or source.name).tokenizer(), config, settings)
        return cls(source, config, encoder, device)

    def network(self, purpose: str) -> Network:
        settings = self.encoder.settings
        if settings.is_tuned and purpose == "vectors":
            purpose = purpose_of(settings.task, self.encoder)
        if purpose not in self.networks:
            model, missing = self.source.model(HEADS[purpose])
            if missing:
                raise RefusalError(f"{self.source.name} was not trained for {purpose}: it has no {missing[0]}.")
            if model.config.pad_token_id is None:
                model.config.pad_token_id = self.encoder.tokenizer.pad_token_id
            self.networks[purpose] = Network(model.to(self.device), self.encoder)
        self.networks[purpose].model.eval()
        return self.networks[purpose]

    def answer(self, request: Json) -> list[Json]:
        inputs, targets, top = request["inputs"], request.get("targets"), request.get("top", 1)
        beams = request.get("beams", self.beams)
        answer_some = self.way_to_answer(request, top, beams)
        # Inputs of like length need little padding.
        order = sorted(range(len(inputs)), key=lambda at: len(str(inputs[at])))
        size = max(1, ROWS_AT_ONCE // max(top, beams))
        outputs: dict[int, Json] = {}
        with torch.no_grad():
            for start in range(0, len(order), size):
                places = order[start : start + size]
                own_targets = targets and [targets[at] for at in places]
                outputs.update(zip(places, answer_some([inputs[at] for at in places], own_targets)))
        return [outputs[at] for at in range(len(inputs))]

    def way_to_answer(self, request: Json, top: int, beams: int) -> Callable[[Untyped, Untyped], list[Json]]:
        if "mask" in request:
            return lambda texts, _: [self.fill(text, request["mask"], top) for text in texts]
        if request.get("vectors"):
            return lambda inputs, _: self.embed(inputs)
        is_classifier = "SequenceClassification" in " ".join(self.config.architectures or [])
        writes = self.config.is_encoder_decoder or self.encoder.is_decoder
        task = self.encoder.settings.task or ("classification" if is_classifier else "generation" if writes else None)
        if task == "classification":
            return lambda inputs, targets: self.classify(inputs, targets, top)
        if task == "generation":
            return lambda inputs, targets: self.write(inputs, targets, beams, top, request.get("scores", True))
        raise RefusalError(f"{self.source.name} predicts nothing. It serves for `treemill embed` and --names-command.")

    def embed(self, inputs: list[Input]) -> list[Json]:
        vectors = self.network("vectors").vectors(inputs)
        settings = self.encoder.settings
        if settings.is_tuned and purpose_of(settings.task, self.encoder) == "vectors":
            vectors = torch.nn.functional.normalize(vectors, dim=-1)
        return [{"vector": row} for row in vectors.tolist()]

    def classify(self, inputs: list[Input], targets: list[str] | None, top: int) -> list[Json]:
        logits = self.network("classification").class_logits(inputs)
        # One output is the odds of the class 1.
        if logits.shape[1] == 1:
            logits = torch.cat([torch.zeros_like(logits), logits], dim=1)
        names = [self.config.id2label.get(label, str(label)) for label in range(logits.shape[1])]
        if not self.encoder.settings.is_tuned:
            names = [name.removeprefix("LABEL_") for name in names]
        outputs = []
        for at, row in enumerate(logits.log_softmax(-1).tolist()):
            shares = dict(zip(names, map(math.exp, row)))
            output = {**ranked(shares, top), "probabilities": shares}
            if targets:
                output.update(likelihood(row[names.index(targets[at])] if targets[at] in shares else None))
            outputs.append(output)
        return outputs

    def write(self, inputs: list[Input], targets: list[str] | None, beams: int, top: int, scores: bool) -> list[Json]:
        network = self.network(purpose_of("generation", self.encoder))
        answers = network.generate(inputs, beams, top)
        repeated = [given for given in inputs for _ in range(top)]
        texts = [text for own in answers for text in own]
        logs = network.log_probabilities(repeated, texts).tolist() if scores else [0.0] * len(texts)
        outputs = [ranked(dict(zip(own, map(math.exp, logs[at * top :]))), top) for at, own in enumerate(answers)]
        for output, log in zip(outputs, network.log_probabilities(inputs, targets).tolist() if targets else []):
            output.update(likelihood(log))
        return outputs

    def fill(self, text: str, mask: str, top: int) -> Json:
        """The names of one token that fit all the masks best."""
        tokenizer, network = self.encoder.tokenizer, self.network("fill")
        if tokenizer.mask_token is None:
            raise RefusalError(f"{self.source.name} has no mask token, so it cannot suggest names.")
        # A long file is read from a little before its first mask. No token is shorter than a byte.
        most = min(self.encoder.settings.max_input_tokens, self.encoder.positions)
        start = len(text[: text.find(mask)].encode()) - most // 2
        window = text.encode()[max(0, start) :].decode(errors="ignore")
        batch = network.read([window.replace(mask, tokenizer.mask_token)])
        logits = network.model(**batch).logits[batch["input_ids"] == tokenizer.mask_token_id]
        best = logits.float().log_softmax(-1).sum(0).softmax(-1).topk(min(20 * top, logits.shape[1]))
        shares: dict[str, float] = {}
        for share, token in zip(best.values.tolist(), best.indices.tolist()):
            name = tokenizer.decode([token]).strip()
            if name.isidentifier():
                shares.setdefault(name, share)
        return ranked(shares or {"": 0}, top)


def likelihood(log: float | None) -> Json:
    """The probability of a long answer is too small for a float, so its logarithm goes with it."""
    return {"targetScore": 0 if log is None else math.exp(log), "logProbability": log}


def ranked(shares: dict[str, float], top: int) -> Json:
    order = sorted(shares, key=lambda name: -shares[name])[:top]
    candidates = [{"prediction": name, "score": shares[name]} for name in order]
    return {**candidates[0], "candidates": candidates}
