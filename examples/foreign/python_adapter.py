"""A foreign parser in the fast mode: Python's own `ast` module. configs/foreign.yaml runs it."""

import ast
import json
import re
import sys
from itertools import accumulate


def columns(text: str) -> dict[str, object]:
    source = text.encode()  # `ast` counts columns in UTF-8 bytes
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    types: dict[str, int] = {}
    fields = {"": 0}
    rows: list[tuple[int, int, int, int, int, int | str]] = []

    def add(kind: str, field: str, parent: int, start: int, end: int, token: int | str) -> int:
        type_id, field_id = types.setdefault(kind, len(types)), fields.setdefault(field, len(fields))
        rows.append((type_id, field_id, parent, start, end, token))
        return len(rows) - 1

    pending: list[tuple[ast.AST, str, int]] = [(ast.parse(source), "", -1)]
    for node, field, parent in pending:
        start = end = -1
        if isinstance(node, (ast.stmt, ast.expr, ast.arg)):
            start = line_starts[node.lineno - 1] + node.col_offset
            end = line_starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        index = add(type(node).__name__, field, parent, start, end, int(isinstance(node, (ast.Name, ast.Constant))))
        for key, value in ast.iter_fields(node):
            if key in ("name", "arg", "attr") and isinstance(value, str):
                # A name that the parser keeps as an attribute becomes a leaf.
                found = re.compile(rb"\b%s\b" % re.escape(value.encode())).search(source, max(start, 0), end)
                add("identifier", key, index, *(found.span() if found else (-1, -1)), value)
            elif key != "ctx":
                items = value if isinstance(value, list) else [value]
                pending += [(item, key, index) for item in items if isinstance(item, ast.AST)]
    names = ("type", "field", "parent", "start", "end", "token")
    return {"types": list(types), "fields": list(fields), **dict(zip(names, zip(*rows, strict=True), strict=True))}


print(json.dumps({"protocol": 1, "version": f"ast {sys.version.split()[0]}", "offsets": "utf-8"}), flush=True)
for request in sys.stdin.buffer:
    try:
        answer = columns(json.loads(request)["text"])
    except SyntaxError as error:
        answer = {"error": f"line {error.lineno}: {error.msg}"}
    print(json.dumps(answer), flush=True)
