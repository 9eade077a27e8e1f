"""A model's passes over a batch of texts. Training takes their gradients, and serving their values."""

from __future__ import annotations

import inspect
from dataclasses import dataclass

import torch

from huggingface_adapter.encoding import Encoded, Encoder, Input
from huggingface_adapter.loading import Json, Untyped


@dataclass
class Network:
    model: Untyped
    encoder: Encoder

    def padded(self, rows: list[list[int]], filler: int, on_left: bool = False) -> Untyped:
        width = max(map(len, rows))
        fillers = [[filler] * (width - len(row)) for row in rows]
        whole = [own + row if on_left else row + own for row, own in zip(rows, fillers)]
        return torch.tensor(whole, dtype=torch.long, device=self.model.device)

    def batch(self, rows: list[Encoded], on_left: bool = False) -> Json:
        batch = {
            "input_ids": self.padded([row.ids for row in rows], self.encoder.tokenizer.pad_token_id, on_left),
            "attention_mask": self.padded([[1] * len(row.ids) for row in rows], 0, on_left),
        }
        if getattr(self.model.config, "type_vocab_size", 0) > 1 and any(row.second for row in rows):
            types = [[int(at >= (row.second or len(row.ids))) for at in range(len(row.ids))] for row in rows]
            batch["token_type_ids"] = self.padded(types, 0, on_left)
        return batch

    def read(self, inputs: list[Input]) -> Json:
        return self.batch([self.encoder.input(given) for given in inputs])

    def class_logits(self, inputs: list[Input]) -> Untyped:
        return self.model(**self.read(inputs)).logits.float()

    def vectors(self, inputs: list[Input]) -> Untyped:
        batch, body = self.read(inputs), self.model.base_model
        states = (body.get_encoder() if self.model.config.is_encoder_decoder else body)(**batch)[0].float()
        if self.encoder.settings.pooling == "first":
            return states[:, 0]
        mask = batch["attention_mask"].unsqueeze(-1)
        return (states * mask).sum(1) / mask.sum(1)

    def log_probabilities(self, inputs: list[Input], answers: list[str]) -> Untyped:
        """Of each whole answer."""
        labels = [self.encoder.label(answer).ids for answer in answers]
        if self.encoder.is_decoder:
            targets = self.padded(labels, -100, on_left=True)
            logits = self.logits_after_prompts(inputs, labels, targets.shape[1])
        else:
            targets = self.padded(labels, -100)
            logits = self.model(**self.read(inputs), labels=targets, use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
        return -losses.view(targets.shape).sum(1)

    def logits_after_prompts(self, inputs: list[Input], labels: list[list[int]], width: int) -> Untyped:
        """The rows end together, so only their last places need logits, which are half of a small model's cost."""
        prompts = [self.encoder.input(given, is_prompt=True) for given in inputs]
        batch = self.batch([own._replace(ids=own.ids + ids) for own, ids in zip(prompts, labels)], on_left=True)
        extras = {"position_ids": (batch["attention_mask"].cumsum(1) - 1).clamp(min=0), "logits_to_keep": width + 1}
        taken = inspect.signature(type(self.model).forward).parameters
        batch.update({name: value for name, value in extras.items() if name in taken})
        return self.model(**batch, use_cache=False).logits[:, -width - 1 : -1]

    def generate(self, inputs: list[Input], beams: int, top: int) -> list[list[str]]:
        """The `top` answers to each input."""
        is_decoder = self.encoder.is_decoder
        batch = self.batch([self.encoder.input(given, is_prompt=is_decoder) for given in inputs], on_left=is_decoder)
        # By default beams are ranked by their mean over tokens, which loses short, probable answers. A served model
        # keeps its own setting for one answer.
        by_probability = top > 1 or (beams > 1 and hasattr(self.model.config, "treemill"))
        rows = self.model.generate(
            **batch,
            max_new_tokens=self.encoder.max_label_tokens,
            num_beams=max(beams, top),
            num_return_sequences=top,
            do_sample=False,
            **({"length_penalty": 0.0} if by_probability else {}),
            pad_token_id=self.encoder.tokenizer.pad_token_id,
        )
        texts = [
            self.encoder.decode(row) for row in rows[:, batch["input_ids"].shape[1] if is_decoder else 0 :].tolist()
        ]
        return [texts[at : at + top] for at in range(0, len(texts), top)]
