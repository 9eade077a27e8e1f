"""javalang's tokens and comments, with their places in the text as it was written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from javalang.tokenizer import JavaToken, JavaTokenizer, LexerError, String

from protocol import RefusalError

ESCAPE = re.compile(r"\\(?:\\|u+[0-9a-fA-F]{4})")


@dataclass
class Lexed:
    tokens: list[JavaToken]
    starts: list[int]
    ends: list[int]
    comments: list[tuple[int, int]]


class CommentKeeper(JavaTokenizer):  # type: ignore[misc]  # javalang has no types
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.comments: list[tuple[int, int]] = []

    def read_comment(self) -> str:
        start = self.i
        comment: str = super().read_comment()
        self.comments.append((start, start + len(comment.removesuffix("\n"))))
        return comment


def offsets_as_written(text: str) -> Callable[[int], int]:
    """javalang replaces each Unicode escape with one character before it starts, which moves all that follows."""
    places = [0]
    shifts = [0]
    for escape in ESCAPE.finditer(text):
        if escape[0] != "\\\\":
            shifts.append(shifts[-1] + len(escape[0]) - 1)
            places.append(escape.end() - shifts[-1])
    return lambda offset: offset + shifts[bisect_right(places, offset) - 1]


def lex(text: str) -> Lexed:
    # Its lexer looks past the end of a number.
    lexer = CommentKeeper(text + "\n")
    tokens: list[JavaToken] = []
    starts: list[int] = []
    ends: list[int] = []
    try:
        for token in lexer.tokenize():
            if type(token) is String and "\n" in token.value:
                raise LexerError("a text block, or a string with no end")
            tokens.append(token)
            starts.append(lexer.i)
            ends.append(lexer.j)
    except (LexerError, IndexError, ValueError) as error:
        problem = str(error).split(' at "')[0] if isinstance(error, LexerError) else "a token with no end"
        raise RefusalError(offsets_as_written(text)(lexer.i), problem) from error
    if "\\u" not in text:
        return Lexed(tokens, starts, ends, lexer.comments)
    written = offsets_as_written(text)
    comments = [(written(start), written(end)) for start, end in lexer.comments]
    return Lexed(tokens, list(map(written, starts)), list(map(written, ends)), comments)
