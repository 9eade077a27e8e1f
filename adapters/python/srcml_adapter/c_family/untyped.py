"""srcML sees no function in `copy(char *to) { }`, which has no return type. So it is given `int copy(char *to) { }`."""

from __future__ import annotations

import re

from srcml_adapter.c_family.disguise import Partners, is_parameter_list
from srcml_adapter.c_family.expression_bodies import MARK
from srcml_adapter.edits import apply_edits

BRACE_OR_END = re.compile(r"[{;]|\Z")
HEAD = re.compile(r"\s*(?:(?:static|inline|extern)\s+)*((?:(\w+)::)*(\w+))\s*\(")
# Old-style C declares the parameters before the brace.
BODY = re.compile(r"(?:\s*const\b)?\s*\{|\s*\w+[\s*]+\w[^{}()=]*;\s*\{")
ADDED = re.compile(rf'<name>int</name>(</type>)?<comment type="block">{re.escape(MARK)}</comment>')


def find_untyped(code: str, partners: Partners, language: str) -> list[int]:
    """The offsets of the names of such functions. Only those outside all braces are looked for."""
    offsets: list[int] = []
    at = 0
    while at < len(code):
        head = HEAD.match(code, at)
        if head and is_parameter_list(code, head.end() - 1) and BODY.match(code, partners[head.end() - 1] + 1):
            is_constructor = language == "cpp" and (head[2] == head[3] if head[2] else head[3][0].isupper())
            if not is_constructor:
                offsets.append(head.start(1))
        end = BRACE_OR_END.search(code, at)
        at = partners.get(end.start(), end.start()) + 1 if end else len(code)
    return offsets


def add_types(text: str, offsets: list[int]) -> str:
    return apply_edits(text, [((offset, offset), f"int{MARK}") for offset in offsets])


def remove_types(markup: str) -> str:
    return ADDED.sub(r"\1", markup).replace("<type></type>", "")
