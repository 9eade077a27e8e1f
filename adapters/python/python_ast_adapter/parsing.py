"""Runs ast.parse, and turns its many ways to fail into the protocol's two."""

from __future__ import annotations

import ast
import re
from itertools import accumulate

from protocol import RefusalError

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)?")
# The tokenizer has fixed limits, and reports them as syntax errors.
TOO_DEEP = re.compile("too many nested|too many levels|nested too deeply")


def parse(text: str) -> ast.Module:
    """Given a str, the parser ignores a coding comment, as it should: the text is decoded already."""
    if "\0" in text:
        raise RefusalError(text.index("\0"), "unexpected NUL character")
    try:
        return ast.parse(text)
    except MemoryError as error:
        # This is how the parser says that its own stack is full.
        raise RecursionError from error
    except SyntaxError as error:
        if TOO_DEEP.search(error.msg):
            raise RecursionError from error
        raise RefusalError(offset_of(error, text), error.msg) from error


def offset_of(error: SyntaxError, text: str) -> int:
    """Either coordinate may be absent, or beyond the end."""
    lines = LINE.findall(text)[: max(error.lineno or 1, 1)]
    column = min(max(error.offset or 1, 1) - 1, len(lines[-1].rstrip("\r\n")))
    return sum(map(len, lines[:-1])) + column


def line_starts(data: bytes, first: int) -> list[int]:
    """By line number, from 1. With a node's column, which counts bytes, it gives the node's offset."""
    return [0, *accumulate(map(len, data.splitlines(keepends=True)), initial=first)]
