"""To srcML, C#'s `$"{a + b}"` is one literal. Here it gets a leaf for each run of text and each token of its code."""

from __future__ import annotations

import re

from protocol import NO_TOKEN, SOURCE_TOKEN, Columns
from srcml_adapter.c_family.lexer import HOLE, LEXICON
from srcml_adapter.markup import TYPES

STRING = TYPES["literal:string"]
HOLES = re.compile(HOLE)
# After two dollars or more, it takes as many braces to open a hole.
RAW_HOLES = re.compile(r"\{\{+[^{}]*\}\}+")


def split_interpolated(columns: Columns, text: str) -> None:
    def add_leaf(kind: int, parent: int, start: int, end: int) -> None:
        if start < end:
            columns.type.append(kind)
            columns.field.append(0)
            columns.parent.append(parent)
            columns.start.append(start)
            columns.end.append(end)
            columns.token.append(SOURCE_TOKEN)

    for node in [node for node, kind in enumerate(columns.type) if kind == STRING]:
        done, end = columns.start[node], columns.end[node]
        if not text.startswith(("$", "@$"), done):
            continue
        pattern = RAW_HOLES if text.startswith("$$", done) else HOLES
        holes = [hole for hole in pattern.finditer(text, done, end) if hole[0] != "{{"]
        for hole in holes:
            add_leaf(STRING, node, done, hole.start())
            for token in LEXICON.token.finditer(text, *hole.span()):
                add_leaf(LEXICON.type_of(token[0]), node, *token.span())
            done = hole.end()
        if holes:
            add_leaf(STRING, node, done, end)
            columns.token[node] = NO_TOKEN
