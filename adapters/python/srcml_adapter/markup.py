"""Turns srcML's XML into columns. The XML holds all of the source, so an offset is the length of the text before it.

An element is a node, and its `type` attribute is its field. The XML is cut at its tags, not given to an XML parser,
because the same few pieces recur and each need be read only once.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape
from itertools import repeat

from protocol import NO_PARENT, NO_TOKEN, SOURCE_TOKEN, Columns, Names

TYPES = Names()
FIELDS = Names({"": 0})

# A tag and the text after it; or one of the elements that hold one token, whole, and the text after it.
PIECE = re.compile(
    r"<(?:(?:name|operator|literal|specifier|comment|modifier|cpp:(?:directive|file))\b[^>/]*>[^<]+</)?[^<]*"
)
PARTS = re.compile(r'<(/?)([\w:]+)(?: type="(\w+)")?[^>]*?(/?)>(?:([^<]+)</[\w:]+>)?([^<]*)')

# Tokens lose their quotes and fields are not stored, so only the type tells `"1"` from `1`.
QUOTED_TYPES = {'"': "literal:string", "'": "literal:char"}

OPENS, CLOSES, WHOLE = range(3)

# The type, start and end of each token in a piece's trailing text.
Tokens = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """How a language's text is cut up where it is in no element of its own."""

    token: re.Pattern[str]
    keywords: frozenset[str]
    # srcML calls these operators. Each gets a type of its own, so that it can be dropped as punctuation.
    delimiters: frozenset[str]

    def type_of(self, token: str) -> int:
        """A keyword is quoted, since elements have such names too."""
        if token in self.keywords:
            return TYPES[f"'{token}'"]
        if token.startswith(("//", "/*")):
            return TYPES["comment"]
        if len(token) > 1 and token[-1] in QUOTED_TYPES:
            return TYPES[QUOTED_TYPES[token[-1]]]
        if token[0].isdigit():
            return TYPES["literal"]
        return TYPES["name" if token[0].isalnum() or token[0] in "_$" else token]


def types_of(names: str) -> frozenset[int]:
    return frozenset(TYPES[name] for name in names.split())


class Markup(Columns):
    def __init__(self) -> None:
        super().__init__()
        # Each node that srcML is known to have misread, and how.
        self.problems: dict[int, str] = {}

    def packed(self) -> dict[str, object]:
        problems = [{"node": node, "message": message} for node, message in self.problems.items()]
        return {**super().packed(), "types": list(TYPES), "fields": list(FIELDS), "problems": problems}


@lru_cache(maxsize=1 << 15)
def read_piece(piece: str, lexicon: Lexicon) -> tuple[int, int, int, int, Tokens, int]:
    """What its tag does; the element's type, field and own length; the tokens after it; and its whole length."""
    parts = PARTS.fullmatch(piece)
    if parts is None:
        raise RuntimeError(f"srcML wrote {piece[:80]!r}, which is no tag")
    closing, name, kind, empty, own, after = parts.groups("")
    own, after = unescape(own), unescape(after)
    action = CLOSES if closing else WHOLE if own or empty else OPENS
    tokens = tuple(
        (lexicon.type_of(token[0]), len(own) + token.start(), len(own) + token.end())
        for token in lexicon.token.finditer(after)
    )
    if name in ("literal", "cpp:file"):
        name = QUOTED_TYPES.get(own[-1:], name)
    node_type = TYPES[own if own in lexicon.delimiters else name]
    return action, node_type, FIELDS[kind], len(own), tokens, len(own) + len(after)


def read_markup(markup: str, text_length: int, lexicon: Lexicon) -> Markup:
    columns = Markup()
    types, fields, parents = columns.type, columns.field, columns.parent
    starts, ends, spellings = columns.start, columns.end, columns.token
    offset = 0
    around = NO_PARENT
    pieces = PIECE.findall(markup.rstrip(), markup.index("<unit"))
    for action, node_type, field, own_length, tokens, length in map(read_piece, pieces, repeat(lexicon)):
        if action == CLOSES:
            ends[around] = offset
            around = parents[around]
        else:
            parents.append(around)
            if action == OPENS:
                around = len(types)
            types.append(node_type)
            fields.append(field)
            starts.append(offset)
            ends.append(offset + own_length)
            spellings.append(SOURCE_TOKEN if own_length else NO_TOKEN)
        for token_type, start, end in tokens:
            parents.append(around)
            types.append(token_type)
            fields.append(0)
            starts.append(offset + start)
            ends.append(offset + end)
            spellings.append(SOURCE_TOKEN)
        offset += length
    if offset != text_length or around != NO_PARENT:
        raise RuntimeError(f"srcML's XML holds {offset} of the file's {text_length} characters")
    return columns
