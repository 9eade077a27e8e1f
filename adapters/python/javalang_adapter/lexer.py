"""javalang's tokens and comments, with their places in the text as it was written.

Its lexer takes as long as its parser and drops comments. So a pattern cuts the text, and the lexer judges each
spelling once.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from javalang.tokenizer import Character, JavaToken, JavaTokenizer, LexerError, Operator, tokenize

from protocol import RefusalError

ESCAPE = re.compile(r"\\(?:\\|u+[0-9a-fA-F]{4})")
OPERATORS = "|".join(map(re.escape, sorted(Operator.VALUES, key=len, reverse=True)))
PIECE = re.compile(
    rf"""\s*(?:
        (?P<comment> //[^\n]* | /\*.*?\*/ )
      | (?P<token>
            0[xX][\w.]*(?:(?<=[pP])[-+]\w+)? | \.?[0-9][\w.]*(?:(?<=[eE])[-+]\w+)?
          | (?:[A-Za-z0-9_$]+|[^\s\x00-\x7f])+
          | [(){{}}\[\];,]
          | "[^"\\\n]*(?:\\[^\n][^"\\\n]*)*" | '[^'\\\n]*(?:\\[^\n][^'\\\n]*)*'
          | /\* | {OPERATORS} | \S
        )
      | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class Lexed:
    tokens: list[JavaToken]
    starts: list[int]
    ends: list[int]
    comments: list[tuple[int, int]]


def offsets_as_written(text: str) -> Callable[[int], int]:
    """javalang replaces each Unicode escape with one character before it starts, which moves all that follows."""
    places = [0]
    shifts = [0]
    for escape in ESCAPE.finditer(text):
        if escape[0] != "\\\\":
            shifts.append(shifts[-1] + len(escape[0]) - 1)
            places.append(escape.end() - shifts[-1])
    return lambda offset: offset + shifts[bisect_right(places, offset) - 1]


@lru_cache(maxsize=1 << 15)
def token_spelled(spelling: str) -> JavaToken | None:
    try:
        # Its lexer looks past the end of a number.
        tokens = list(tokenize(spelling + "\n"))
    except (LexerError, IndexError, ValueError):
        return None
    if len(tokens) != 1:
        return None
    # Its lexer calls a character a String, which would store `'a'` as `"a"`.
    return Character(spelling) if spelling[0] == "'" else tokens[0]


def without_escapes(text: str) -> str:
    lexer = JavaTokenizer(text)
    lexer.reset()
    try:
        lexer.pre_tokenize()
    except (LexerError, ValueError) as error:
        raise RefusalError(ESCAPE.sub(lambda sound: " " * len(sound[0]), text).find("\\u"), "a bad escape") from error
    plain: str = lexer.data
    return plain


def lex(text: str) -> Lexed:
    plain = without_escapes(text)
    tokens: list[JavaToken] = []
    starts: list[int] = []
    ends: list[int] = []
    comments: list[tuple[int, int]] = []
    for piece in PIECE.finditer(plain):
        spelling = piece["token"]
        if spelling:
            token = token_spelled(spelling)
            start, end = piece.span("token")
            if token is None:
                raise RefusalError(offsets_as_written(text)(start), f"{spelling[:40]!r} is no token of Java 8")
            tokens.append(token)
            starts.append(start)
            ends.append(end)
        elif piece["comment"]:
            comments.append(piece.span("comment"))
    if len(plain) == len(text):
        return Lexed(tokens, starts, ends, comments)
    written = offsets_as_written(text)
    comments = [(written(start), written(end)) for start, end in comments]
    return Lexed(tokens, list(map(written, starts)), list(map(written, ends)), comments)
