"""srcML loses its way at a few constructs of plain Java 8, and takes the functions after them for expressions."""

from __future__ import annotations

import re

from srcml_adapter.edits import Span, apply_edits, writable
from srcml_adapter.java.lexicon import LEXICON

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


def disguise(text: str, code: str) -> tuple[str, list[Span]]:
    """The text for srcML, and the parts of it that are blanked."""
    hidden = sorted(found.span(1) for pattern in BLANKED for found in pattern.finditer(code))
    edits = [(token.span(), " ") for span in hidden for token in LEXICON.token.finditer(code, *span)]
    edits += [(found.span(1), filler) for pattern, filler in RESPELLED for found in pattern.finditer(code)]
    for found in ARRAY_DEFAULT.finditer(code):
        edits += [(found.span(1), "("), (found.span(2), ")")]
    return writable(apply_edits(text, edits)), hidden
