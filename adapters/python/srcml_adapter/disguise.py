"""srcML loses its way at a few constructs of plain Java 8, and takes the functions after them for expressions.

It is given a text of the same length in which each is blanked or respelled. Tokens are read from the real text, so a
respelling does not show in the tree, and what was blanked is put back as leaves.
"""

from __future__ import annotations

import re

from protocol import NO_PARENT, SOURCE_TOKEN, Columns
from srcml_adapter.markup import FIELDS, TOKEN, TYPES, type_of_token

Span = tuple[int, int]

BLANKED = (
    # Collections.<T>emptyList()
    re.compile(r"[.:](?=\s*<)\s*(<[\w$\s.,?&<>\[\]]*?>)\s*[\w$]+\s*[(),;]"),
    # int values()[]
    re.compile(r"\)\s*((?:\[\s*\]\s*)+)(?=[;{]|throws\b|default\b)"),
    # Class<? extends T[]>
    re.compile(r"\?\s*(?:extends|super)\s+[\w$.]+\s*((?:\[\s*\]\s*)+)"),
    # outer.new Inner() { }
    re.compile(r"(\.)\s*new\b"),
)
RESPELLED = (
    # a < b && c > d, which is not a<b && c> d
    (re.compile(r"(<)(?<!<<)(?![<=])[^;{}<>]*?(?:&&|\|\||>+\s*\d)"), "%"),
    # A lambda with no braces, after which it takes the statement's next brace for an array's
    (re.compile(r"(->)(?!\s*\{)(?=[^;{}]*\{)"), "="),
    # 0x1.8p-3, which is one number
    (re.compile(r"(0[xX][0-9a-fA-F_.]+[pP][-+]?[\d_]+[fFdD]?)"), "1"),
)
# String[] value() default {"x"};
ARRAY_DEFAULT = re.compile(r"default\s*(\{)[^;]*(\})\s*;")
# XML cannot hold these.
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def disguise(text: str, code: str) -> tuple[str, list[Span]]:
    """The text for srcML, and the parts of it that are blanked."""
    hidden = sorted(found.span(1) for pattern in BLANKED for found in pattern.finditer(code))
    edits = [(token.span(), " ") for span in hidden for token in TOKEN.finditer(code, *span)]
    edits += [(found.span(1), filler) for pattern, filler in RESPELLED for found in pattern.finditer(code)]
    for found in ARRAY_DEFAULT.finditer(code):
        edits += [(found.span(1), "("), (found.span(2), ")")]
    parts: list[str] = []
    done = 0
    for (start, end), filler in sorted(edits):
        parts += (text[done:start], filler * (end - start))
        done = end
    parts.append(text[done:])
    return UNWRITABLE.sub(" ", "".join(parts)), hidden


def add_hidden(columns: Columns, hidden: list[Span], code: str) -> None:
    for span in hidden:
        for token in TOKEN.finditer(code, *span):
            columns.type.append(type_of_token(token[0]))
            columns.field.append(FIELDS["hidden"])
            columns.parent.append(NO_PARENT)
            columns.start.append(token.start())
            columns.end.append(token.end())
            columns.token.append(SOURCE_TOKEN)
    columns.types = list(TYPES)
    columns.fields = list(FIELDS)
