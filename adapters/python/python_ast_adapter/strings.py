"""Strings as they are written. ast joins adjacent literals, and before 3.12 misplaces what is inside an f-string."""

from __future__ import annotations

import ast
import re

from python_ast_adapter.rows import Rows
from python_ast_adapter.scanner import Field, Span, Text, end_of

SPACE = re.compile(rb"\s*")


def add_string(rows: Rows, node: ast.AST, index: int, span: Span) -> None:
    """Gives the node of an f-string, or of several literals in a row, its children."""
    field_type = "Interpolation" if type(node).__name__ == "TemplateStr" else "FormattedValue"
    text_type = "Constant:bytes" if type(getattr(node, "value", None)) is bytes else "Constant:str"
    start = span[0]
    while start < span[1]:
        end = rows.scan.string_ends[start]
        add_parts(rows, rows.scan.string_parts.get(start) or [Text(start, end)], index, field_type, text_type)
        start = end_of(SPACE, rows.code, end)


def add_parts(rows: Rows, parts: list[Text | Field], parent: int, field_type: str, text_type: str) -> None:
    for part in parts:
        if isinstance(part, Text):
            rows.leaf(text_type, "values", parent, part)
            continue
        index = rows.add(field_type, "values", parent, (part.start, part.end))
        rows.open_fields.append((index, part.expression))
        for kind, span in (("equals", part.equals), ("conversion", part.conversion)):
            if span[0] < span[1]:
                rows.leaf(kind, kind, index, span)
        if part.spec:
            spec = rows.add("JoinedStr", "format_spec", index, (part.spec[0].start, part.spec[-1].end))
            add_parts(rows, part.spec, spec, "FormattedValue", "format")
