"""Serves a Hugging Face model to treemill: a line of JSON in, and a line out."""

from __future__ import annotations

import argparse
import json
import os
import sys
from importlib.util import find_spec
from typing import Any

# JSON, and the objects of libraries whose types are not checked here.
Output = dict[str, Any]
Untyped = Any

LOADERS = {
    "generation": "AutoModelForSeq2SeqLM",
    "continuation": "AutoModelForCausalLM",
    "classification": "AutoModelForSequenceClassification",
    "vectors": "AutoModel",
    "fill": "AutoModelForMaskedLM",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="treemill huggingface", description=__doc__)
    add = parser.add_argument
    add("model", help="a name on the hub, or a folder")
    add("--python", help="a Python that has torch and transformers; by default python3")
    add("--task", choices=["generation", "classification"], help="what a prediction is; by default the model's own")
    add("--tokenizer", help="where it is not the model's own")
    add("--prefix", default="", help='text before each input, such as "summarize: "')
    add("--max-length", type=int, default=512, help="the most tokens read of an input; by default 512")
    add("--max-new-tokens", type=int, default=128, help="the most tokens written; by default 128")
    add("--beams", type=int, default=1, help="the width of beam search; by default 1, which is greedy")
    add("--pooling", choices=["mean", "first"], default="mean", help="of the last layer's states, for vectors")
    add("--device", help="such as cpu or cuda:1; by default cuda where there is one")
    return parser.parse_args()


class Server:
    def __init__(self, options: argparse.Namespace) -> None:
        import torch
        import transformers

        torch.set_grad_enabled(False)
        self.library = transformers
        self.options = options
        self.device = options.device or ("cuda" if torch.cuda.is_available() else "cpu")
        self.config = transformers.AutoConfig.from_pretrained(options.model)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(options.tokenizer or options.model)
        if self.tokenizer.pad_token is None:
            self.tokenizer.pad_token = self.tokenizer.eos_token
        self.max_length = min(options.max_length, self.tokenizer.model_max_length)
        self.models: dict[str, Untyped] = {}

    def model(self, task: str) -> Untyped:
        if task not in self.models:
            loader = getattr(self.library, LOADERS[task])
            model, loading = loader.from_pretrained(self.options.model, output_loading_info=True)
            # The library would fill them with random numbers.
            missing = sorted(key for key in loading["missing_keys"] if "pooler" not in key)
            if missing:
                sys.exit(f"{self.options.model} was not trained for {task}: it has no {missing[0]}.")
            if model.config.pad_token_id is None:
                model.config.pad_token_id = self.tokenizer.pad_token_id
            self.models[task] = model.to(self.device).eval()
        return self.models[task]

    def encode(self, inputs: list[str], room: int = 0) -> Untyped:
        texts = [self.options.prefix + text for text in inputs]
        most = min(self.max_length, self.tokenizer.model_max_length - room)
        batch = self.tokenizer(texts, padding=True, truncation=True, max_length=most, return_tensors="pt")
        batch.pop("token_type_ids", None)
        return batch.to(self.device)

    def answer(self, request: Output) -> list[Output]:
        inputs, targets, top = request["inputs"], request.get("targets"), request.get("top", 1)
        if "mask" in request:
            return [self.fill(text, request["mask"], top) for text in inputs]
        if request.get("vectors"):
            return self.vectors(inputs)
        kinds = " ".join(self.config.architectures or [])
        task = self.options.task or ("classification" if "SequenceClassification" in kinds else "generation")
        if task == "classification":
            return self.classify(inputs, targets, top)
        if self.config.is_encoder_decoder:
            return self.translate(inputs, targets)
        if not self.options.task and "CausalLM" not in kinds and "LMHead" not in kinds:
            sys.exit(f"{self.options.model} predicts nothing. It serves for `treemill embed` and --names-command.")
        return [self.go_on(text, targets[at] if targets else None) for at, text in enumerate(inputs)]

    def classify(self, inputs: list[str], targets: list[str] | None, top: int) -> list[Output]:
        logits = self.model("classification")(**self.encode(inputs)).logits.float()
        # One output is the odds of the class 1.
        is_odds = logits.shape[1] == 1
        rows = [[1 - p, p] for (p,) in logits.sigmoid().tolist()] if is_odds else logits.softmax(-1).tolist()
        outputs = []
        for at, row in enumerate(rows):
            names = [self.config.id2label.get(label, str(label)) for label in range(len(row))]
            shares = {name.removeprefix("LABEL_"): row[label] for label, name in enumerate(names)}
            output = ranked(shares, top)
            outputs.append({**output, "targetScore": shares.get(targets[at], 0)} if targets else output)
        return outputs

    def generate(self, task: str, batch: Untyped) -> Untyped:
        return self.model(task).generate(
            **batch,
            max_new_tokens=self.options.max_new_tokens,
            num_beams=self.options.beams,
            do_sample=False,
            pad_token_id=self.tokenizer.pad_token_id,
        )

    def translate(self, inputs: list[str], targets: list[str] | None) -> list[Output]:
        batch = self.encode(inputs)

        def probabilities(texts: list[str]) -> list[float]:
            labels = self.tokenizer(text_target=texts, padding=True, return_tensors="pt").to(self.device)
            ids = labels.input_ids.masked_fill(labels.attention_mask == 0, -100)
            logits = self.model("generation")(**batch, labels=ids).logits
            return list((log_probabilities(logits, labels.input_ids) * labels.attention_mask).sum(1).exp().tolist())

        predictions = self.decode(self.generate("generation", batch))
        outputs = [{"prediction": text, "score": share} for text, share in zip(predictions, probabilities(predictions))]
        for output, share in zip(outputs, probabilities(targets) if targets else []):
            output["targetScore"] = share
        return outputs

    def go_on(self, text: str, target: str | None) -> Output:
        """One at a time, since padding would move the positions."""
        batch = self.encode([text or self.tokenizer.eos_token], room=self.options.max_new_tokens)
        length = batch.input_ids.shape[1]

        def probability(ending: str) -> float:
            ids = batch.input_ids[0].tolist() + self.tokenizer.encode(ending, add_special_tokens=False)
            whole = batch.input_ids.new_tensor([ids[: self.tokenizer.model_max_length]])
            logits = self.model("continuation")(whole).logits
            return float(log_probabilities(logits[:, length - 1 : -1], whole[:, length:]).sum().exp())

        (prediction,) = self.decode(self.generate("continuation", batch)[:, length:])
        output = {"prediction": prediction, "score": probability(prediction)}
        return output if target is None else {**output, "targetScore": probability(target)}

    def decode(self, rows: Untyped) -> list[str]:
        # The clean-up would take the spaces out of tokenized code.
        return list(self.tokenizer.batch_decode(rows, skip_special_tokens=True, clean_up_tokenization_spaces=False))

    def vectors(self, inputs: list[str]) -> list[Output]:
        batch, model = self.encode(inputs), self.model("vectors")
        states = (model.get_encoder() if self.config.is_encoder_decoder else model)(**batch).last_hidden_state.float()
        mask = batch.attention_mask.unsqueeze(-1)
        pooled = states[:, 0] if self.options.pooling == "first" else (states * mask).sum(1) / mask.sum(1).clamp(min=1)
        return [{"vector": row} for row in pooled.tolist()]

    def fill(self, text: str, mask: str, top: int) -> Output:
        """The names of one token that fit all the masks best."""
        tokenizer = self.tokenizer
        if tokenizer.mask_token is None:
            sys.exit(f"{self.options.model} has no mask token, so it cannot suggest names.")
        # A long file is read from a little before its first mask. No token is shorter than a byte.
        start = len(text[: text.find(mask)].encode()) - self.max_length // 2
        window = text.encode()[max(0, start) :].decode(errors="ignore")
        batch = self.encode([window.replace(mask, tokenizer.mask_token)])
        logits = self.model("fill")(**batch).logits[batch.input_ids == tokenizer.mask_token_id]
        best = logits.float().log_softmax(-1).sum(0).softmax(-1).topk(min(20 * top, logits.shape[1]))
        shares: dict[str, float] = {}
        for share, token in zip(best.values.tolist(), best.indices.tolist()):
            name = tokenizer.decode([token]).strip()
            if name.isidentifier():
                shares.setdefault(name, share)
        return ranked(shares or {"": 0}, top)


def log_probabilities(logits: Untyped, ids: Untyped) -> Untyped:
    return logits.float().log_softmax(-1).gather(-1, ids.unsqueeze(-1)).squeeze(-1).double()


def ranked(shares: dict[str, float], top: int) -> Output:
    order = sorted(shares, key=lambda name: -shares[name])[:top]
    candidates = [{"prediction": name, "score": shares[name]} for name in order]
    return {**candidates[0], "candidates": candidates}


def main() -> None:
    options = parse_arguments()
    if not (find_spec("torch") and find_spec("transformers")):
        sys.exit(f"{sys.executable} needs `pip install torch transformers`. --python names another Python.")
    # Whatever a library prints must not pass for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        server = Server(options)
    except (OSError, ValueError) as error:
        sys.exit(f"{options.model} cannot be loaded: {error}")
    for line in sys.stdin.buffer:
        print(json.dumps({"outputs": server.answer(json.loads(line))}), file=answers, flush=True)


if __name__ == "__main__":
    main()
