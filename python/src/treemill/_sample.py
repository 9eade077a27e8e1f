"""The types of a sample. Its keys are those that `openDataset` gives; docs/reference/formats.md describes them."""

from typing import Literal, TypedDict


class Position(TypedDict):
    l: int  # noqa: E741
    c: int


class Range(TypedDict):
    start: Position
    end: Position


class Context(TypedDict):
    start: str
    path: list[str]
    end: str


class _NodeKeys(TypedDict):
    token: str
    typeLabel: str
    children: list[int]


class Node(_NodeKeys, total=False):
    field: str
    range: Range


class _GraphKeys(TypedDict):
    types: list[str]
    tokens: list[str]
    lines: list[int]
    edges: dict[str, list[list[int]]]


class Graph(_GraphKeys, total=False):
    level: Literal["statement"]
    hasSyntaxError: bool
    unknownForms: int


class Parameter(TypedDict):
    name: str | None
    type: str | None


class Enclosing(TypedDict):
    kind: str
    name: str | None


class _MetadataKeys(TypedDict):
    id: str
    label: str
    path: str
    project: str | None
    range: Range


class Metadata(_MetadataKeys, total=False):
    fingerprint: str
    otherTokens: list[str]
    columns: dict[str, str | None]
    hasSyntaxError: bool
    name: str
    parameters: list[Parameter]
    returnType: str | None
    modifiers: list[str]
    annotations: list[str]
    enclosing: Enclosing | None
    isConstructor: bool


class Sample(TypedDict, total=False):
    """Every sample has `label` and `metadata`. The storage decides the rest."""

    label: str
    metadata: Metadata
    writtenLabel: str
    contexts: list[Context]
    ast: list[Node]
    graph: Graph
    code: str
    starts: list[int]
    ends: list[int]
    fields: list[str | None]
    tokens: list[str]
    path: str
