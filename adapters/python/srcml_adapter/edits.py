"""Where srcML would lose its way, it is given a text of the same length in which the cause is blanked or respelled.

Tokens are read from the real text, so a respelling does not show, and what was blanked is put back as leaves.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from protocol import NO_PARENT, SOURCE_TOKEN, Columns
from srcml_adapter.markup import FIELDS, Lexicon

Span = tuple[int, int]
# A span, and what stands in for it: a text as long, or one character to repeat.
Edit = tuple[Span, str]

# XML cannot hold these.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Of two edits that overlap, the first counts, and a blank comes before any other."""
    parts: list[str] = []
    done = 0
    for (start, end), filler in sorted(edits, key=lambda edit: (edit[0][0], edit[1] != " ")):
        if start >= done:
            parts += (text[done:start], filler * (end - start) if len(filler) == 1 else filler)
            done = end
    parts.append(text[done:])
    return "".join(parts)


def writable(text: str) -> str:
    return UNWRITABLE.sub(" ", text)


def add_hidden(columns: Columns, hidden: Iterable[Span], code: str, lexicon: Lexicon, field: str = "hidden") -> None:
    for span in hidden:
        for token in lexicon.token.finditer(code, *span):
            columns.type.append(lexicon.type_of(token[0]))
            columns.field.append(FIELDS[field])
            columns.parent.append(NO_PARENT)
            columns.start.append(token.start())
            columns.end.append(token.end())
            columns.token.append(SOURCE_TOKEN)


def outermost(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept
