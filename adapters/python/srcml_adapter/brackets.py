from __future__ import annotations

import re

from protocol import RefusalError

BRACKET = re.compile(r"[(){}\[\]]")
CLOSERS = {"(": ")", "{": "}", "[": "]"}


def pair_brackets(code: str) -> dict[int, int]:
    """For the offset of each bracket, that of its partner. Refuses code in which one has none."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for bracket in BRACKET.finditer(code):
        offset = bracket.start()
        if bracket[0] in CLOSERS:
            opened.append(offset)
        elif opened and CLOSERS[code[opened[-1]]] == bracket[0]:
            partners[opened[-1]] = offset
            partners[offset] = opened.pop()
        else:
            raise RefusalError(offset, f'unexpected "{bracket[0]}"')
    if opened:
        raise RefusalError(opened[-1], f'"{code[opened[-1]]}" is never closed')
    return partners
