"""Reads the json AST storage into batches whose nodes are ordered by height."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from labels import Labels, encode_labels
from vocabulary import Vocabularies, build_vocabularies

FILE_NAME = "asts.jsonl"


@dataclass
class Node:
    token: str
    type: str
    children: list["Node"]
    height: int = 0
    row: int = 0


@dataclass(frozen=True)
class Level:
    """The nodes of one height. Each edge has its child's row in the batch and its parent's place in the level."""

    size: int
    children: Tensor
    parents: Tensor


@dataclass(frozen=True)
class TreeBatch:
    subtokens: Tensor
    types: Tensor
    levels: list[Level]
    # [sample, node]: the rows of each tree's nodes, the root first, padded with -1.
    rows: Tensor
    labels: Labels


def read_vocabularies(lines: list[str], target_words: int) -> Vocabularies:
    tokens: Counter[str] = Counter()
    types: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    for line in lines:
        sample = json.loads(line)
        labels[sample["label"]] += 1
        tokens.update(node["token"] for node in sample["ast"])
        types.update(node["typeLabel"] for node in sample["ast"])
    return build_vocabularies(tokens, types, labels, target_words)


def make_batch(lines: list[str], vocabularies: Vocabularies) -> TreeBatch:
    labels, trees = zip(*map(read_tree, lines), strict=True)
    nodes = sorted((node for tree in trees for node in tree), key=lambda node: node.height)
    for row, node in enumerate(nodes):
        node.row = row
    rows = [torch.tensor([node.row for node in tree]) for tree in trees]
    return TreeBatch(
        subtokens=torch.tensor([vocabularies.encode_token(node.token) for node in nodes]),
        types=torch.tensor(vocabularies.types.encode([node.type for node in nodes])),
        levels=[make_level(list(level)) for _, level in groupby(nodes, key=lambda node: node.height)],
        rows=pad_sequence(rows, batch_first=True, padding_value=-1),
        labels=encode_labels(list(labels), vocabularies.targets),
    )


def read_tree(line: str) -> tuple[str, list[Node]]:
    sample = json.loads(line)
    nodes = [Node(stored["token"], stored["typeLabel"], []) for stored in sample["ast"]]
    # Pre-order backwards meets children before their parent.
    for node, stored in zip(reversed(nodes), reversed(sample["ast"]), strict=True):
        node.children = [nodes[child] for child in stored["children"]]
        node.height = max((child.height + 1 for child in node.children), default=0)
    return sample["label"], nodes


def make_level(nodes: list[Node]) -> Level:
    children = [child.row for node in nodes for child in node.children]
    parents = [place for place, node in enumerate(nodes) for _ in node.children]
    return Level(len(nodes), torch.tensor(children, dtype=torch.long), torch.tensor(parents, dtype=torch.long))
