"""Trees and graphs in one shape, for the code that treats them alike."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ._sample import Sample
from ._storages.reader import STATEMENT_GRAPHS

# The special tokens; a run of capitals, a word or a number; any other sign.
_WORD_OF_A_STATEMENT = re.compile(r"<E>|METHOD_NAME|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+|[^\w\s]")


class Nodes(NamedTuple):
    types: list[str]
    tokens: list[str]
    edges: dict[str, list[list[int]]]
    """For each kind, the sources and the targets."""


def nodes_of(sample: Sample) -> Nodes:
    if "graph" in sample:
        graph = sample["graph"]
        return Nodes(graph["types"], graph["tokens"], graph["edges"])
    tree = sample["ast"]
    parents = [parent for parent, node in enumerate(tree) for _ in node["children"]]
    children = [child for node in tree for child in node["children"]]
    return Nodes([node["typeLabel"] for node in tree], [node["token"] for node in tree], {"child": [parents, children]})


def splitter_for(form: str) -> Callable[[str], list[str]]:
    return _split_statement if form == STATEMENT_GRAPHS else split_token


def split_token(token: str) -> list[str]:
    return token.split("|")


def _split_statement(text: str) -> list[str]:
    """A statement's token is source text, which mining has not normalized."""
    return [word if word in ("<E>", "METHOD_NAME") else word.lower() for word in _WORD_OF_A_STATEMENT.findall(text)]
