"""The LSTM decoder with attention, for Code2Seq and TreeLSTM."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, as_tensor
from torch.nn.functional import cross_entropy

from lstm import run_lstm
from network import Batch, Network
from ops import attend, dropout, gather, pad, tanh, unpad
from packing import BagPacker, Ints, Layout, Trie, build_trie, distinct, ints, subtokens_of
from saved_model import SavedModel
from weights import Weights


@dataclass(frozen=True)
class Labels:
    layout: Layout
    # The distinct ids that the decoder reads.
    words: Ints
    steps: Trie
    targets: Ints


class RecurrentNetwork(Network[Batch]):
    fixed_options: ClassVar[dict[str, object]] = {"copy": False, "layerNorm": True}

    def __init__(self, saved: SavedModel, weights: Weights, random: np.random.Generator) -> None:
        super().__init__(saved, weights, random)
        most = saved.config["maxSubtokens"]
        self.pack_tokens = BagPacker(saved.vocabularies["subtokens"], lambda token: subtokens_of(token, most))

    def pack_labels(self, labels: list[str], memory: Layout) -> Labels:
        vocabulary = self.saved.vocabularies["labels"]
        # One id starts a label as an input, and ends it as a target.
        edge = vocabulary.size
        rows = [vocabulary.encode(subtokens_of(label, self.config["maxLabelWords"])) for label in labels]
        words, inputs = distinct([word for row in rows for word in [edge, *row]])
        lengths = ints(len(row) + 1 for row in rows)
        return Labels(
            layout=Layout(lengths, memory.groups),
            words=ints(words),
            steps=build_trie(inputs, lengths, np.arange(len(rows))),
            targets=ints(word for row in rows for word in [*row, edge]),
        )

    def label_loss(self, labels: Labels, summary: Tensor, memory: list[Tensor], layout: Layout) -> Tensor:
        weights, config = self.weights, self.config
        if summary.shape[1] != config["decoderSize"]:
            summary = tanh(weights.linear(summary, "decoder.start"))
        states = run_lstm(weights, "decoder", weights.lookup("decoder.words", labels.words), labels.steps, summary)
        hidden = dropout(gather(states, labels.steps.nodes), config["decoderDropout"], self.random)
        queries = pad(weights.linear(hidden, "decoder.query"), labels.layout)
        context = unpad(attend(queries, memory, memory, layout, 1, config["attentionScale"]), labels.layout)
        combined = weights.linear(torch.cat([context, hidden], 1), "decoder.combine")
        features = tanh(weights.norm(combined, "decoder.norm"))
        logits = weights.linear(features, "decoder.output", transposed=True)
        return cross_entropy(logits, as_tensor(labels.targets), reduction="sum")
