"""The tree as it is being built, and the text that it is built from."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from protocol import NO_TOKEN, SOURCE_TOKEN, Columns, Names
from python_ast_adapter.scanner import Scan, Span

if TYPE_CHECKING:
    Placed = ast.expr | ast.stmt | ast.pattern | ast.arg

TYPES = Names()
FIELDS = Names({"": 0})

NO_PLACE = -1
WIDTH = 6
PARENT = 2
END = 4

# Outside strings and comments, only a name can have a byte that is not ASCII.
WORD = re.compile(rb"[\w\x80-\xff]+")


class Rows:
    """One flat list, since extending it once is faster than appending to each column."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.code = scan.code
        self.cells: list[int] = []
        self.spellings: dict[int, str] = {}
        # Those of the code that the nodes at hand were parsed from: the file, or a field of an f-string.
        self.line_starts: list[int] = []
        # The fields of f-strings whose expressions are yet to be parsed: each one's node, and its expression.
        self.open_fields: list[tuple[int, Span]] = []

    def add(self, kind: str, field: str, parent: int, span: Span, token: int = NO_TOKEN) -> int:
        self.cells += (TYPES[kind], FIELDS[field], parent, span[0], span[1], token)
        return len(self.cells) // WIDTH - 1

    def leaf(self, kind: str, field: str, parent: int, span: Span) -> int:
        return self.add(kind, field, parent, span, SOURCE_TOKEN)

    def name(self, field: str, parent: int, span: Span) -> None:
        self.add("identifier", field, parent, span, SOURCE_TOKEN)

    def stretch(self, node: int, end: int) -> None:
        """Makes a node and those around it reach to `end`."""
        while node > 0:
            at = node * WIDTH
            if self.cells[at + END] >= end:
                return
            if self.cells[at + END] != NO_PLACE:
                self.cells[at + END] = end
            node = self.cells[at + PARENT]

    def start_of(self, node: Placed) -> int:
        """Since Python 3.8, a definition starts after its decorators. Here it starts with them."""
        if decorators := getattr(node, "decorator_list", None):
            return self.code.rindex(b"@", 0, self.start_of(decorators[0]))
        return self.line_starts[node.lineno] + node.col_offset

    def end_of(self, node: Placed) -> int:
        return self.line_starts[node.end_lineno or 0] + (node.end_col_offset or 0)

    def word_after(self, at: int) -> Span:
        found = WORD.search(self.code, at)
        if not found:
            raise ValueError(f"no word follows byte {at}")
        return found.span()

    def words(self, start: int, end: int) -> list[Span]:
        return [found.span() for found in WORD.finditer(self.code, start, end)]

    def columns(self) -> Columns:
        columns = Columns()
        columns.type, columns.field, columns.parent, columns.start, columns.end, columns.token = (
            self.cells[column::WIDTH] for column in range(WIDTH)
        )
        columns.types = list(TYPES)
        columns.fields = list(FIELDS)
        columns.spellings = self.spellings
        return columns
