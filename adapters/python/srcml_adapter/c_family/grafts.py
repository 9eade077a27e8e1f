"""Gives a branch that was left out the nodes that it has when it is chosen."""

from __future__ import annotations

from bisect import bisect_right

from protocol import NO_PARENT
from srcml_adapter.edits import Span
from srcml_adapter.markup import Markup


def graft(columns: Markup, other: Markup, branches: list[Span]) -> None:
    """Copies the nodes of `other` that lie wholly in one of `branches`, which are in order."""
    starts = [start for start, _ in branches]
    holders = holders_of(columns, branches)
    copies: dict[int, int] = {}
    for node in range(1, len(other.type)):
        start, end, parent = other.start[node], other.end[node], other.parent[node]
        branch = bisect_right(starts, start) - 1
        if parent not in copies and (branch < 0 or not start < end <= branches[branch][1]):
            continue
        copies[node] = len(columns.type)
        columns.parent.append(NO_PARENT if parent == NO_PARENT else copies.get(parent, holders[branch]))
        columns.type.append(other.type[node])
        columns.field.append(other.field[node])
        columns.start.append(start)
        columns.end.append(end)
        columns.token.append(other.token[node])
        if node in other.problems:
            columns.problems[copies[node]] = other.problems[node]


def holders_of(columns: Markup, branches: list[Span]) -> list[int]:
    """The smallest node around each branch."""
    starts = [start for start, _ in branches]
    holders = [0] * len(branches)
    # A node comes after those around it.
    for node, start in enumerate(columns.start):
        at = bisect_right(starts, start)
        while at < len(branches) and branches[at][1] <= columns.end[node]:
            holders[at] = node
            at += 1
    return holders
