"""Reads the json AST storage."""

import json
from typing import TypedDict

TREES_FILE = "asts.jsonl"


class Node(TypedDict):
    token: str
    typeLabel: str
    children: list[int]


def read_tree(line: str) -> tuple[str, list[Node]]:
    """The label, and the nodes in pre-order."""
    sample = json.loads(line)
    return sample["label"], sample["ast"]
