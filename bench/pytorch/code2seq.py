"""Code2Seq (Alon et al., 2019), on a batch's distinct tokens and on tries of its paths' prefixes and suffixes."""

from dataclasses import dataclass, replace
from urllib.parse import unquote

import numpy as np
import torch
from torch import Tensor

from decoder import Labels, RecurrentNetwork
from lstm import run_lstm
from ops import gather, pad, segment_mean, tanh
from packing import (
    Bags,
    Floats,
    Ints,
    Layout,
    Trie,
    build_trie,
    distinct,
    divisors_of,
    group_by_size,
    ints,
    owners_of,
    positions_of,
)
from saved_model import SavedModel
from weights import Weights

# Stands in for a sample with no contexts. No type has the number 0.
UNKNOWN_CONTEXT = ",0,"


@dataclass(frozen=True)
class PathBatch:
    layout: Layout
    tokens: Bags
    types: Bags
    # Their `nodes` are only those of each distinct path's last element.
    tries: dict[str, Trie]
    # For each context, its distinct tokens and path, and its sample.
    starts: Ints
    paths: Ints
    ends: Ints
    owners: Ints
    divisors: Floats
    labels: Labels


class Code2Seq(RecurrentNetwork[PathBatch]):
    file_name = "path_contexts.c2s"

    def __init__(self, saved: SavedModel, weights: Weights, random: np.random.Generator) -> None:
        super().__init__(saved, weights, random)
        _, *rows = (saved.data / "node_types.csv").read_text(encoding="utf-8").splitlines()
        self.type_names = {0: ""} | {int(number): unquote(name) for number, name in (row.split(",") for row in rows)}

    def pack(self, lines: list[str]) -> PathBatch:
        samples = sorted(map(self.select, lines), key=lambda sample: -len(sample[1]))
        layout = group_by_size([len(contexts) for _, contexts in samples], self.most_padding)
        fields = ",".join([",".join(contexts) for _, contexts in samples]).split(",")
        tokens, token_rows = distinct(fields[0::3] + fields[2::3])
        paths, path_rows = distinct(fields[1::3])

        lengths = ints([path.count("|") + 1 for path in paths])
        types, elements = np.unique(np.fromstring("|".join(paths), np.int64, sep="|"), return_inverse=True)
        path_ends = lengths.cumsum() - 1
        backward = elements[np.repeat(path_ends, lengths) - positions_of(lengths)]
        roots = np.zeros_like(lengths)
        tries = {"forward": build_trie(elements, lengths, roots), "backward": build_trie(backward, lengths, roots)}
        return PathBatch(
            layout=layout,
            tokens=self.pack_tokens(tokens),
            types=self.pack_types(self.type_names[number] for number in types.tolist()),
            tries={way: replace(trie, nodes=trie.nodes[path_ends]) for way, trie in tries.items()},
            starts=token_rows[: len(path_rows)],
            paths=path_rows,
            ends=token_rows[len(path_rows) :],
            owners=owners_of(layout.sizes),
            divisors=divisors_of(layout.sizes),
            labels=self.pack_labels([label for label, _ in samples], layout),
        )

    def select(self, line: str) -> tuple[str, list[str]]:
        label, *contexts = line.split(" ")
        most = self.config["maxContexts"]
        if len(contexts) > most:
            contexts = [contexts[at] for at in self.random.choice(len(contexts), most, replace=False).tolist()]
        return label, contexts or [UNKNOWN_CONTEXT]

    def loss(self, batch: PathBatch) -> Tensor:
        weights, layout = self.weights, batch.layout
        types = weights.embed_bags("types", batch.types)
        tokens = weights.embed_bags("subtokens", batch.tokens)
        ways = [gather(run_lstm(weights, way, types, trie), trie.nodes) for way, trie in batch.tries.items()]

        def project(x: Tensor, name: str, rows: Ints, plus: Tensor | None = None) -> Tensor:
            return gather(weights.linear(self.dropout(x), name, plus), rows)

        summed = project(torch.cat(ways, 1), "context.path", batch.paths)
        summed += project(tokens, "context.start", batch.starts, weights["context.bias"])
        summed += project(tokens, "context.end", batch.ends)
        contexts = tanh(weights.norm(summed, "context.norm"))
        summary = segment_mean(contexts, batch.owners, batch.divisors)
        return self.label_loss(batch.labels, summary, pad(contexts, layout), layout)
