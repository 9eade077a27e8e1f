"""Turns javalang's nodes into columns.

Its attributes are strings with no place, and some tokens reach none. So a node's leaves come from the text: they are
the names, literals, operators and modifiers in its span that are in the span of no child.
"""

from __future__ import annotations

from javalang import tokenizer, tree
from javalang.ast import Node

from javalang_adapter.lexer import Lexed, lex
from javalang_adapter.spans import Block, Name, parse
from protocol import NO_PARENT, NO_TOKEN, SOURCE_TOKEN, Columns, Names

TYPES = Names()
FIELDS = Names({"": 0})
SELECTORS = FIELDS["selectors"]

# The type of the leaf for each class of token that always gets one.
LEAF_TYPES = {
    kind: TYPES["Keyword" if kind is tokenizer.BasicType else kind.__name__]
    for kind in vars(tokenizer).values()
    if isinstance(kind, type)
    and issubclass(kind, (tokenizer.Identifier, tokenizer.Literal, tokenizer.Modifier, tokenizer.BasicType))
}
KEYWORD = TYPES["Keyword"]
OPERATOR = TYPES["Operator"]
DELIMITER = TYPES["Delimiter"]
COMMENT = TYPES["Comment"]

# The other tokens that get a leaf: these anywhere, and more under some nodes.
ANYWHERE = dict.fromkeys(tokenizer.Operator.PREFIX, OPERATOR) | dict.fromkeys(("this", "super", "void"), KEYWORD)
ANYWHERE["..."] = DELIMITER
UNDER = {
    tree.BinaryOperation: ANYWHERE | dict.fromkeys((*tokenizer.Operator.INFIX, "instanceof"), OPERATOR),
    tree.Assignment: ANYWHERE | dict.fromkeys(tokenizer.Operator.ASSIGNMENT, OPERATOR),
    tree.TypeArgument: {"?": OPERATOR, "extends": KEYWORD, "super": KEYWORD},
    tree.Import: {"*": OPERATOR},
    tree.MemberReference: ANYWHERE | {"new": KEYWORD},
    tree.ClassDeclaration: dict.fromkeys(("extends", "implements"), KEYWORD),
    tree.ForControl: {";": DELIMITER},
}
# Empty brackets leave no node, so the opening one gets a leaf: `int[]`, `new A<>()` and `new A() {}`.
CLOSERS = {"[": "]", "<": ">"}
MAY_HAVE_BODY = (tree.ClassCreator, tree.InnerClassCreator, tree.EnumConstantDeclaration)

Span = tuple[int, int]


def read(text: str) -> Columns:
    lexed = lex(text)
    root = parse(lexed)
    root.span = (0, len(lexed.tokens))
    nodes, parents, fields = list_nodes(root)
    count = len(nodes)
    columns = Columns()
    columns.type = [TYPES[type(node).__name__] for node in nodes]
    for index, field in enumerate(fields):
        # Otherwise `f().g()` would be `f(g())`.
        if field == SELECTORS and type(nodes[index]) is not tree.ArraySelector:
            columns.type[index] = TYPES[f"{type(nodes[index]).__name__}:selector"]
    columns.parent = parents
    columns.start = [0] * count
    columns.end = [len(text)] * count
    place_nodes(nodes, lexed, columns)
    for start, end in lexed.comments:
        columns.type.append(COMMENT)
        columns.parent.append(NO_PARENT)
        columns.start.append(start)
        columns.end.append(end)
    leaf_count = len(columns.type) - count
    columns.token = [NO_TOKEN] * count + [SOURCE_TOKEN] * leaf_count
    columns.field = fields + [0] * leaf_count
    columns.types = list(TYPES)
    columns.fields = list(FIELDS)
    return columns


def list_nodes(root: Node) -> tuple[list[Node], list[int], list[int]]:
    """Every node, after its parent; and for each its parent and the attribute that holds it."""
    nodes = [root]
    parents = [NO_PARENT]
    fields = [0]
    for index, node in enumerate(nodes):
        if type(node) is tree.BlockStatement and type(node.statements) is Block:
            node.statements = node.statements.statements
        # Not `attrs`, which leaves out the selectors of an expression in parentheses.
        for attribute, value in vars(node).items():
            if not value:
                continue
            for child in value if type(value) is list else (value,):
                if isinstance(child, Node):
                    nodes.append(child)
                    parents.append(index)
                    fields.append(FIELDS[attribute.removeprefix("inner_")])
    return nodes, parents, fields


def place_nodes(nodes: list[Node], lexed: Lexed, columns: Columns) -> None:
    """Gives each node its range and its leaves, children first."""
    tokens, starts, ends = lexed.tokens, lexed.starts, lexed.ends
    types, parents, node_starts, node_ends = columns.type, columns.parent, columns.start, columns.end
    child_spans: list[list[Span]] = [[] for _ in nodes]
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        inner = child_spans[index]
        span = getattr(node, "span", None) or span_of_parts(node, inner, lexed)
        at, after = span
        if index > 0:
            child_spans[parents[index]].append(span)
            node_starts[index] = starts[at]
            node_ends[index] = ends[after - 1]
        others = UNDER.get(type(node), ANYWHERE)
        inner.sort()
        inner.append((after, after))
        for child_first, child_after in inner:
            while at < child_first:
                token = tokens[at]
                leaf_type = LEAF_TYPES.get(type(token), others.get(token.value))
                if leaf_type is None and token.value in "[<{()" and is_needed(node, tokens, at):
                    leaf_type = DELIMITER
                if leaf_type is not None:
                    types.append(leaf_type)
                    parents.append(index)
                    node_starts.append(starts[at])
                    # `>>` is two tokens.
                    while token.value == ">" and tokens[at + 1].value == ">":
                        at += 1
                    node_ends.append(ends[at])
                at += 1
            at = child_after


def is_needed(node: Node, tokens: list[tokenizer.JavaToken], at: int) -> bool:
    """Whether a bracket says something that no node does."""
    if tokens[at].value in "()":
        return at in getattr(node, "needed_parentheses", ())
    closer = CLOSERS.get(tokens[at].value, "}" if isinstance(node, MAY_HAVE_BODY) else None)
    return bool(tokens[at + 1].value == closer)


def span_of_parts(node: Node, child_spans: list[Span], lexed: Lexed) -> Span:
    """For a node that no rule returns: its children and names, with the modifiers before and the brackets after."""
    values = [*vars(node).values(), *getattr(node, "types", ())]
    parts = child_spans + [value.span for value in values if type(value) is Name]
    first = min(parts)[0]
    after = max(parts)[1]
    if isinstance(node, tree.Declaration):
        while first > 0 and lexed.tokens[first - 1].value in ("final", "package"):
            first -= 1
    if isinstance(node, (tree.FormalParameter, tree.VariableDeclarator)):
        while lexed.tokens[after].value == "[":
            after += 2
    return first, after
