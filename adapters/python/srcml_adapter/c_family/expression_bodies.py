"""srcML does not know C#'s `int f() => 1;`, so it is given `int f() {  1;}`."""

from __future__ import annotations

import re

from srcml_adapter.edits import Edit, Span, apply_edits

ARROW_OR_MARK = re.compile(r"=>|[=!<>]=|[=;(){}\[\]]|\b(?:return|throw)\b")
# That text is longer by a semicolon. A comment that no writable text has marks it, so that it can be taken out again.
MARK = "/*\ufeff*/"
ADDED = re.compile(rf'(?:<(\w+)>;</\1>|;)((?:</\w+>)*)<comment type="block">{re.escape(MARK)}</comment>')


def find_expression_bodies(code: str) -> list[Span]:
    """The offsets of each arrow and its semicolon. An arrow in parentheses, or after `=` or `return`, is a lambda's."""
    bodies: list[Span] = []
    # For each open bracket: the arrow that starts a body there, and whether an expression has begun.
    around: list[tuple[int | None, bool]] = []
    arrow, is_expression = None, False
    for mark in ARROW_OR_MARK.finditer(code) if "=>" in code else ():
        if mark[0] in "([{":
            around.append((arrow, is_expression))
            arrow, is_expression = None, mark[0] != "{"
        elif mark[0] in ")]}":
            arrow, is_expression = around.pop()
        elif mark[0] == ";":
            if arrow is not None:
                bodies.append((arrow, mark.start()))
            arrow, is_expression = None, False
        elif mark[0] == "=>" and not is_expression:
            arrow, is_expression = mark.start(), True
        elif mark[0] in ("=", "return", "throw"):
            is_expression = True
    return bodies


def as_blocks(bodies: list[Span]) -> list[Edit]:
    return [edit for arrow, end in bodies for edit in (((arrow, arrow + 2), "{ "), ((end, end + 1), "}"))]


def add_semicolons(text: str, bodies: list[Span]) -> str:
    """Not to a body that has since been blanked."""
    return apply_edits(text, [((end, end), f";{MARK}") for _, end in bodies if text[end] == "}"])


def remove_semicolons(markup: str) -> str:
    return ADDED.sub(r"\2", markup)
