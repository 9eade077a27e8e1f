"""Turns ast's nodes into columns: a node for each, typed by its class, with the parent's attribute as its field."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from protocol import NO_PARENT, NO_TOKEN, SOURCE_TOKEN, Columns, RefusalError
from python_ast_adapter.leaves import LEAF_MAKERS
from python_ast_adapter.parsing import line_starts, parse
from python_ast_adapter.rows import FIELDS, NO_PLACE, TYPES, WIDTH, Rows
from python_ast_adapter.scanner import Scan, Span
from python_ast_adapter.strings import add_string

# These become leaves, or say nothing that the tree does not.
NO_CHILDREN = {"op", "ops", "names", "attr", "arg", "ctx", "type_comment", "type_ignores"}
ATOMS = {"Name", "Constant", "MatchSingleton"}
STRINGS = {"Constant", "JoinedStr", "TemplateStr"}
# Tokens lose their quotes, so only the type tells `"1"` from `1`.
STRING_TYPES: dict[type, int] = {str: TYPES["Constant:str"], bytes: TYPES["Constant:bytes"]}

SURROGATE = re.compile("[\ud800-\udfff]")
NEXT_COMMENT = re.compile(rb"([\s;]*)#[^\r\n]*")

# A node, its parent's index and its field. Each class of node has other attributes, which are read by name.
Pending = tuple[Any, int, int]


class Plan(NamedTuple):
    """What to do with the nodes of one class."""

    kind: int
    token: int
    is_placed: bool
    may_be_string: bool
    add_leaves: Callable[[Rows, Any, int, Span], None] | None
    # The attributes that may hold nodes, each with its field.
    attributes: tuple[tuple[str, int], ...]


def plan_for(kind: type[ast.AST]) -> Plan:
    name = kind.__name__
    attributes = [] if name in ATOMS | STRINGS else [field for field in kind._fields if field not in NO_CHILDREN]
    # An empty `arguments` has no place, and stays behind the sibling that is listed before it.
    attributes.sort(key=lambda attribute: attribute != "type_params")
    return Plan(
        TYPES[name],
        SOURCE_TOKEN if name in ATOMS else NO_TOKEN,
        "lineno" in kind._attributes,
        name in STRINGS,
        LEAF_MAKERS.get(name),
        tuple((attribute, FIELDS[attribute]) for attribute in attributes),
    )


PLANS: dict[type, Plan] = {}


def read(text: str) -> Columns:
    try:
        data = text.encode()
    except UnicodeEncodeError:
        # Half a surrogate pair. treemill too counts three bytes for it.
        text = SURROGATE.sub("\ufffd", text)
        data = text.encode()
    module = parse(text)
    rows = Rows(Scan(data))
    root = rows.add("Module", "", NO_PARENT, (0, len(data)))
    rows.line_starts = line_starts(data, 0)
    add_nodes(rows, [(statement, root, FIELDS["body"]) for statement in module.body])
    while rows.open_fields:
        add_expression(rows, *rows.open_fields.pop())
    for comment in rows.scan.comments:
        rows.leaf("Comment", "", NO_PARENT, comment)
    return rows.columns()


def add_nodes(rows: Rows, pending: list[Pending]) -> None:
    cells, starts, string_ends = rows.cells, rows.line_starts, rows.scan.string_ends
    for node, parent, field in pending:
        plan = PLANS.get(type(node)) or PLANS.setdefault(type(node), plan_for(type(node)))
        kind, token, is_placed, may_be_string, add_leaves, attributes = plan
        index = len(cells) // WIDTH
        start = end = NO_PLACE
        if is_placed:
            start = starts[node.lineno] + node.col_offset
            end = starts[node.end_lineno] + node.end_col_offset
        if may_be_string and (token == NO_TOKEN or string_ends.get(start, end) < end):
            token, add_leaves = NO_TOKEN, add_string
        elif add_leaves and hasattr(node, "decorator_list"):
            start = rows.start_of(node)
        if may_be_string and type(node) is ast.Constant:
            kind = STRING_TYPES.get(type(node.value), kind)
        cells += (kind, field, parent, start, end, token)
        if add_leaves:
            add_leaves(rows, node, index, (start, end))
        for attribute, role in attributes:
            value = getattr(node, attribute)
            if isinstance(value, ast.AST):
                pending.append((value, index, role))
            elif value and type(value) is list:
                if isinstance(value[0], ast.stmt):
                    pending += add_block(rows, value, index, attribute)
                else:
                    pending += [(item, index, role) for item in value if isinstance(item, ast.AST)]


def add_block(rows: Rows, statements: list[ast.stmt], parent: int, field: str) -> list[Pending]:
    """Fields are not stored, so without a node of their own the two branches of an `if` would run together."""
    start, end = rows.start_of(statements[0]), rows.end_of(statements[-1])
    if type(statements[0]) is ast.If and rows.code.startswith(b"elif", start):
        return [(statements[0], parent, FIELDS[field])]
    block = rows.add("Block", field, parent, (start, end))
    rows.stretch(block, end_of_comments(rows.scan.data, start, end))
    return [(statement, block, 0) for statement in statements]


def end_of_comments(data: bytes, start: int, end: int) -> int:
    """The comments after a block are its own for as long as they are indented as far, as they are under tree-sitter."""
    while found := NEXT_COMMENT.match(data, end):
        if b"\n" in found[1]:
            margin = data[data.rfind(b"\n", 0, start) + 1 : start]
            if margin.strip() or len(found[1].rpartition(b"\n")[2].expandtabs()) < len(margin.expandtabs()):
                break
        end = found.end()
    return end


def add_expression(rows: Rows, field: int, span: Span) -> None:
    """Parses the expression in a field of an f-string once more, alone, which places it rightly in every version."""
    data = rows.scan.data
    wrapped = b"(%b)" % data[span[0] : span[1]]
    try:
        expression = ast.parse(wrapped.decode(), mode="eval").body
    except SyntaxError as error:
        # As for `{*a}`, which the parser leaves to the compiler to refuse.
        raise RefusalError(len(data[: span[0]].decode()), error.msg) from error
    if expression.lineno == 1 and expression.col_offset == 0:
        # A tuple or a generator has taken the parentheses for its own.
        expression.col_offset = 1
        expression.end_col_offset = (expression.end_col_offset or 0) - 1
    rows.line_starts = line_starts(wrapped, span[0] - 1)
    add_nodes(rows, [(expression, field, FIELDS["value"])])
