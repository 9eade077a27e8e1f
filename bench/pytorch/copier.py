"""Copying (Gu et al., 2016): one softmax covers the vocabulary and the words of the input."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, as_tensor

from ops import gather, pad, segment_mean, unpad
from packing import MASKED_SCORE, Floats, Ints, Layout, distinct, divisors_of, ints, owners_of, positions_of
from saved_model import UNKNOWN, Vocabulary
from weights import Weights


@dataclass(frozen=True)
class CopiedLabels:
    """An offer is a word of the input. A row is a word that the decoder reads, with the next as its target."""

    layout: Layout
    inputs: Ints
    # The distinct ids of the offers, and among them each offer's word and the word before it.
    ids: Ints
    words: Ints
    previous: Ints
    # Each offer of a row's word, and that row.
    read_offers: Ints
    read_rows: Ints
    read_divisors: Floats
    # [row, outcome]: all that spell the target, padded, and what masks the padding.
    outcomes: Ints
    outcome_mask: Floats


def pack_copied_labels(
    labels: list[list[str]], offers: list[list[str]], memory: Layout, input_words: Vocabulary, label_words: Vocabulary
) -> CopiedLabels:
    end = label_words.size
    inputs: list[int] = []
    read_offers: list[int] = []
    read_rows: list[int] = []
    outcomes: list[list[int]] = []
    for label, own, start in zip(labels, offers, memory.starts.tolist(), strict=True):
        inputs += [input_words.size, *input_words.encode(label)]
        for word, known in zip(label, label_words.encode(label), strict=True):
            places = [place for place, offer in enumerate(own) if offer == word] if word and word in own else []
            copies = [end + 1 + place for place in places]
            outcomes.append(copies if copies and known == UNKNOWN else [known, *copies])
            read_offers += [start + place for place in places]
            read_rows += [len(outcomes)] * len(places)
        outcomes.append([end])

    counts = ints(map(len, outcomes))
    padded = np.full((len(counts), counts.max()), -1)
    padded[owners_of(counts), positions_of(counts)] = [outcome for row in outcomes for outcome in row]
    ids, rows = distinct([UNKNOWN, *input_words.encode(word for own in offers for word in own)])
    previous = rows[:-1].copy()
    previous[memory.starts] = 0
    return CopiedLabels(
        layout=Layout(ints(len(label) + 1 for label in labels), memory.groups),
        inputs=ints(inputs),
        ids=ints(ids),
        words=rows[1:],
        previous=previous,
        read_offers=ints(read_offers),
        read_rows=ints(read_rows),
        read_divisors=divisors_of(np.bincount(ints(read_rows), minlength=len(inputs))),
        outcomes=padded.clip(min=0),
        outcome_mask=(padded < 0) * MASKED_SCORE,
    )


class Copier:
    def __init__(self, weights: Weights, labels: CopiedLabels, memory: Tensor, layout: Layout) -> None:
        self.weights, self.labels, self.layout = weights, labels, layout
        embedded = weights.lookup("words", labels.ids)
        # Every offer is a source of one word, so its place is the first.
        keys = gather(weights.linear(embedded, "copy.word", weights["copy.place"][0]), labels.words)
        keys += gather(weights.linear(embedded, "copy.previous"), labels.previous)
        self.keys = weights.linear(memory, "copy.memory", keys)

    def read(self) -> Tensor:
        """Each row's embedding, plus the mean key of the offers of its word."""
        labels = self.labels
        keys = segment_mean(gather(self.keys, labels.read_offers), labels.read_rows, labels.read_divisors)
        return self.weights.linear(keys, "copy.read", self.weights.lookup("words", labels.inputs))

    def loss(self, features: Tensor) -> Tensor:
        labels, layout = self.labels, self.layout
        queries = pad(features * features.shape[1] ** -0.5, labels.layout)
        widest = layout.shapes[0][1]
        scores = [
            torch.constant_pad_nd(own @ keys.mT + as_tensor(mask[:, 0]), (0, widest - keys.shape[1]), MASKED_SCORE)
            for own, keys, mask in zip(queries, pad(self.keys, layout), layout.masks, strict=True)
        ]
        logits = self.weights.linear(features, "decoder.output", transposed=True)
        logs = torch.cat([logits, unpad(scores, labels.layout)], 1).log_softmax(1)
        return -(logs.gather(1, as_tensor(labels.outcomes)) + as_tensor(labels.outcome_mask)).logsumexp(1).sum()
