"""A transformer over the subtokens of a tree's leaves, with their ancestors' types. Only its attention is padded."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from torch import Tensor
from torch.nn.functional import silu

from copier import CopiedLabels, Copier, pack_copied_labels
from network import Network
from ops import attend, gather, pad, unpad
from packing import Bags, Ints, Layout, distinct, group_by_size, ints, owners_of, positions_of, subtokens_of
from saved_model import UNKNOWN
from trees import TREES_FILE, read_tree


@dataclass(frozen=True)
class Leaves:
    label: str
    words: list[str]
    # For each leaf, its number of words, and its own type followed by its ancestors'.
    sizes: list[int]
    lineages: list[tuple[str, ...]]


@dataclass(frozen=True)
class LeafBatch:
    layout: Layout
    words: Ints
    places: Ints
    positions: Ints
    # For each word, its distinct lineage. For each level, its distinct types and the one that each lineage has.
    lineages: Ints
    levels: list[tuple[Bags, Ints]]
    labels: CopiedLabels
    label_positions: Ints


class Transformer(Network[LeafBatch]):
    file_name = TREES_FILE
    fixed_options: ClassVar[dict[str, object]] = {"copy": True, "reverse": False}

    def pack(self, lines: list[str]) -> LeafBatch:
        vocabularies = self.saved.vocabularies
        samples = sorted(map(self.select, lines), key=lambda sample: -len(sample.words))
        layout = group_by_size([len(sample.words) for sample in samples], self.most_padding)
        sizes = ints([size for sample in samples for size in sample.sizes])
        lineages, lineage_of_leaf = distinct([lineage for sample in samples for lineage in sample.lineages])
        levels = [distinct(types) for types in zip(*lineages, strict=True)]
        labels = pack_copied_labels(
            [subtokens_of(sample.label, self.config["maxLabelWords"]) for sample in samples],
            [sample.words for sample in samples],
            layout,
            vocabularies["words"],
            vocabularies["labels"],
        )
        is_kept = self.random.random(len(labels.words)) >= self.config["wordDropout"]
        return LeafBatch(
            layout=layout,
            words=np.where(is_kept, labels.ids[labels.words], UNKNOWN),
            places=positions_of(sizes),
            positions=positions_of(layout.sizes),
            lineages=lineage_of_leaf[owners_of(sizes)],
            levels=[(self.pack_types(types), rows) for types, rows in levels],
            labels=labels,
            label_positions=positions_of(labels.layout.sizes),
        )

    def select(self, line: str) -> Leaves:
        label, tree = read_tree(line)
        room, most = self.config["maxInputWords"], self.config["maxSubtokens"]
        leaves = Leaves(label, [], [], [])
        ancestors = [("",) * self.config["ancestors"]] * len(tree)
        for at, node in enumerate(tree):
            lineage = (node["typeLabel"], *ancestors[at])
            if node["children"]:
                inherited = lineage[:-1]
                for child in node["children"]:
                    ancestors[child] = inherited
                continue
            words = subtokens_of(node["token"], min(most, room))
            leaves.words.extend(words)
            leaves.sizes.append(len(words))
            leaves.lineages.append(lineage)
            room -= len(words)
            if room == 0:
                break
        return leaves

    def loss(self, batch: LeafBatch) -> Tensor:
        weights, labels = self.weights, batch.labels
        memory = self.encode(batch)
        copier = Copier(weights, labels, memory, batch.layout)
        x = copier.read() + weights.lookup("decoder.positions", batch.label_positions)
        for layer in range(self.config["decoderLayers"]):
            x = self.attention(f"decoder.{layer}.self", x, labels.layout, None)
            x = self.attention(f"decoder.{layer}.cross", x, labels.layout, batch.layout, memory)
            x = self.feed_forward(f"decoder.{layer}.forward", x)
        return copier.loss(weights.norm(x, "decoder.norm"))

    def encode(self, batch: LeafBatch) -> Tensor:
        weights = self.weights
        types = [gather(weights.embed_bags(f"types.{at}", bags), rows) for at, (bags, rows) in enumerate(batch.levels)]
        x = gather(sum(types[1:], types[0]), batch.lineages)
        x += weights.lookup("words", batch.words)
        x += weights.lookup("places", batch.places)
        x += weights.lookup("positions", batch.positions)
        for layer in range(self.config["encoderLayers"]):
            x = self.attention(f"encoder.{layer}.self", x, batch.layout, batch.layout)
            x = self.feed_forward(f"encoder.{layer}.forward", x)
        return weights.norm(x, "encoder.norm")

    def attention(
        self, name: str, x: Tensor, layout: Layout, memory_layout: Layout | None, memory: Tensor | None = None
    ) -> Tensor:
        """Without `memory` it attends to `x`, and without its layout it does so causally."""
        weights, heads = self.weights, self.config["heads"]
        normalized = weights.norm(x, f"{name}.norm")
        source = normalized if memory is None else memory
        queries = pad(weights.linear(normalized, f"{name}.query"), layout)
        keys = pad(weights.linear(source, f"{name}.key"), memory_layout or layout)
        values = pad(weights.linear(source, f"{name}.value"), memory_layout or layout)
        context = unpad(attend(queries, keys, values, memory_layout, heads, (x.shape[1] / heads) ** -0.5), layout)
        return x + self.dropout(weights.linear(context, f"{name}.output"))

    def feed_forward(self, name: str, x: Tensor) -> Tensor:
        wide = self.weights.linear(self.weights.norm(x, f"{name}.norm"), f"{name}.widen")
        return x + self.dropout(self.weights.linear(silu(wide), f"{name}.narrow"))
