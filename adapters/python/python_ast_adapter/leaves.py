"""Makes leaves of what ast keeps as attributes with no place: names, operators and `async`; and of the tokens that tell
apart children whose fields differ, such as the colons of a slice.

Each is searched for between its neighbours, where there is nothing else but keywords and punctuation. Its length comes
from the text too, since ast normalizes names.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any

from python_ast_adapter.rows import Rows
from python_ast_adapter.scanner import Span

OPERATOR = re.compile(rb"is\s+not|not\s+in|and|or|not|i[sn]|[-+*/%@&|^~<>=!]+")
TWO_WORDS: dict[type, str] = {ast.IsNot: "is not", ast.NotIn: "not in"}
ALIAS = re.compile(rb"[^\s,()](?:[^,()]*[^\s,()])?")


def add_operator(rows: Rows, operator: ast.AST, field: str, parent: int, after: int, operand: ast.expr) -> None:
    found = OPERATOR.search(rows.code, after, rows.start_of(operand))
    if not found:
        raise ValueError(f"no operator follows byte {after}")
    leaf = rows.leaf(type(operator).__name__, field, parent, found.span())
    spelling = TWO_WORDS.get(type(operator))
    if spelling and found[0] != spelling.encode():
        rows.spellings[leaf] = spelling


def binary(rows: Rows, node: ast.BinOp, index: int, _: Span) -> None:
    add_operator(rows, node.op, "op", index, rows.end_of(node.left), node.right)


def augmented(rows: Rows, node: ast.AugAssign, index: int, _: Span) -> None:
    add_operator(rows, node.op, "op", index, rows.end_of(node.target), node.value)


def unary(rows: Rows, node: ast.UnaryOp, index: int, span: Span) -> None:
    add_operator(rows, node.op, "op", index, span[0], node.operand)


def boolean(rows: Rows, node: ast.BoolOp, index: int, _: Span) -> None:
    for left, right in zip(node.values, node.values[1:]):
        add_operator(rows, node.op, "op", index, rows.end_of(left), right)


def comparison(rows: Rows, node: ast.Compare, index: int, _: Span) -> None:
    for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators):
        add_operator(rows, operator, "ops", index, rows.end_of(left), right)


def attribute(rows: Rows, node: ast.Attribute, index: int, _: Span) -> None:
    rows.name("attr", index, rows.word_after(rows.end_of(node.value)))


def argument(rows: Rows, node: ast.arg | ast.keyword, index: int, span: Span) -> None:
    if node.arg is not None:
        rows.name("arg", index, rows.word_after(span[0]))


def add_delimiter(rows: Rows, delimiter: bytes, parent: int, start: int) -> None:
    rows.leaf("delimiter", "", parent, (start, start + len(delimiter)))


def add_delimiter_before(rows: Rows, delimiter: bytes, parent: int, node: ast.expr | ast.arg) -> None:
    add_delimiter(rows, delimiter, parent, rows.code.rindex(delimiter, 0, rows.start_of(node)))


def parameters(rows: Rows, node: ast.arguments, index: int, _: Span) -> None:
    if node.posonlyargs:
        # The defaults belong to the last parameters.
        at = len(node.defaults) - len(node.args) - 1
        last: ast.expr | ast.arg = node.defaults[at] if at >= 0 else node.posonlyargs[-1]
        add_delimiter(rows, b"/", index, rows.code.index(b"/", rows.end_of(last)))
    if node.vararg:
        add_delimiter_before(rows, b"*", index, node.vararg)
    elif node.kwonlyargs:
        # A star alone has a type of its own, or `*, a` would be `*a`.
        start = rows.code.rindex(b"*", 0, rows.start_of(node.kwonlyargs[0]))
        rows.leaf("kwonly", "", index, (start, start + 1))
    if node.kwarg:
        add_delimiter_before(rows, b"**", index, node.kwarg)


def dictionary(rows: Rows, node: ast.Dict, index: int, _: Span) -> None:
    for key, value in zip(node.keys, node.values):
        if key is None:
            add_delimiter_before(rows, b"**", index, value)


def slice_colons(rows: Rows, node: ast.Slice, index: int, span: Span) -> None:
    first = rows.code.index(b":", rows.end_of(node.lower) if node.lower else span[0])
    add_delimiter(rows, b":", index, first)
    second = rows.code.find(b":", rows.end_of(node.upper) if node.upper else first + 1, span[1])
    if second >= 0:
        add_delimiter(rows, b":", index, second)


def try_statement(rows: Rows, node: ast.Try, index: int, _: Span) -> None:
    if node.finalbody:
        start = rows.code.rindex(b"finally", 0, rows.start_of(node.finalbody[0]))
        rows.leaf("finally", "", index, rows.word_after(start))


def type_parameter(rows: Rows, node: ast.AST, index: int, span: Span) -> None:
    rows.name("name", index, rows.word_after(span[0]))
    if default := getattr(node, "default_value", None):
        add_delimiter_before(rows, b"=", index, default)


def definition(rows: Rows, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, index: int, _: Span) -> None:
    keyword = rows.word_after(rows.line_starts[node.lineno] + node.col_offset)
    if type(node) is ast.AsyncFunctionDef:
        rows.leaf("async", "", index, keyword)
        keyword = rows.word_after(keyword[1])
    rows.name("name", index, rows.word_after(keyword[1]))


def async_statement(rows: Rows, _: ast.AST, index: int, span: Span) -> None:
    rows.leaf("async", "", index, rows.word_after(span[0]))


def comprehension(rows: Rows, node: ast.comprehension, index: int, _: Span) -> None:
    if node.is_async:
        start = rows.code.rindex(b"async", 0, rows.start_of(node.target))
        rows.leaf("async", "", index, rows.word_after(start))


def handler(rows: Rows, node: ast.ExceptHandler, index: int, _: Span) -> None:
    if node.type and node.name:
        rows.name("name", index, rows.word_after(rows.word_after(rows.end_of(node.type))[1]))


def declaration(rows: Rows, _: ast.AST, index: int, span: Span) -> None:
    for name in rows.words(*span)[1:]:
        rows.name("names", index, name)


def imports(rows: Rows, node: ast.Import | ast.ImportFrom, index: int, span: Span) -> None:
    """A dotted name has a leaf for each part. The aliases are made here, since before 3.10 they have no place."""
    words = rows.words(*span)
    count = next(at for at, (start, end) in enumerate(words) if rows.code[start:end] == b"import")
    if getattr(node, "level", 0):
        rows.leaf("level", "level", index, span_of_dots(rows, words[0][1], words[1][0]))
    for name in words[1:count]:
        rows.name("module", index, name)
    for alias, found in zip(node.names, ALIAS.finditer(rows.code, words[count][1], span[1])):
        parent = rows.add("alias", "names", index, found.span())
        names = rows.words(*found.span()) or [found.span()]
        for name in names[:-2] if alias.asname else names:
            rows.name("name", parent, name)
        if alias.asname:
            rows.leaf("as", "", parent, names[-2])
            rows.name("asname", parent, names[-1])


def span_of_dots(rows: Rows, start: int, end: int) -> Span:
    return rows.code.index(b".", start, end), rows.code.rindex(b".", start, end) + 1


def capture(rows: Rows, node: ast.MatchAs | ast.MatchStar, index: int, span: Span) -> None:
    """The wildcard `_` has no name in ast, and gets a leaf all the same."""
    inner = getattr(node, "pattern", None)
    rows.name("name", index, rows.words(rows.end_of(inner) if inner else span[0], span[1])[-1])


def mapping_pattern(rows: Rows, node: ast.MatchMapping, index: int, span: Span) -> None:
    if node.rest:
        rows.name("rest", index, rows.word_after(rows.code.rindex(b"**", *span)))


def class_pattern(rows: Rows, node: ast.MatchClass, index: int, _: Span) -> None:
    before: ast.expr | ast.pattern = node.patterns[-1] if node.patterns else node.cls
    for pattern in node.kwd_patterns:
        rows.name("kwd_attrs", index, rows.word_after(rows.end_of(before)))
        before = pattern


# By the class's name, since older Pythons lack some. `Any` is the class that the key names.
LEAF_MAKERS: dict[str, Callable[[Rows, Any, int, Span], None]] = {
    "BinOp": binary,
    "AugAssign": augmented,
    "UnaryOp": unary,
    "BoolOp": boolean,
    "Compare": comparison,
    "Attribute": attribute,
    **dict.fromkeys(("arg", "keyword"), argument),
    "arguments": parameters,
    "Dict": dictionary,
    "Slice": slice_colons,
    **dict.fromkeys(("Try", "TryStar"), try_statement),
    **dict.fromkeys(("TypeVar", "TypeVarTuple", "ParamSpec"), type_parameter),
    **dict.fromkeys(("FunctionDef", "AsyncFunctionDef", "ClassDef"), definition),
    **dict.fromkeys(("AsyncFor", "AsyncWith"), async_statement),
    "comprehension": comprehension,
    "ExceptHandler": handler,
    **dict.fromkeys(("Global", "Nonlocal"), declaration),
    **dict.fromkeys(("Import", "ImportFrom"), imports),
    **dict.fromkeys(("MatchAs", "MatchStar"), capture),
    "MatchMapping": mapping_pattern,
    "MatchClass": class_pattern,
}
