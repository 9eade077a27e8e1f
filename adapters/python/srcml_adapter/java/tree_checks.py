"""Refuses a tree that shows srcML to have lost its way, which would cost functions or invent them."""

from __future__ import annotations

from collections.abc import Container

from protocol import Columns, RefusalError
from srcml_adapter.java.text_checks import character_before
from srcml_adapter.markup import FIELDS, TYPES, types_of

BLOCK, CONTENT, CLASS, DECLARATION, EXPRESSION, OPEN, CLOSE = (
    TYPES[name] for name in ("block", "block_content", "class", "decl", "expr", "{", "}")
)
ARGUMENTS, ENUM, DECLARATION_STATEMENT = TYPES["argument_list"], TYPES["enum"], TYPES["decl_stmt"]
ANONYMOUS_CLASS = TYPES["anonymous_class"]
PSEUDO = FIELDS["pseudo"]
FUNCTIONS = types_of("function function_decl constructor")
TYPE_DECLARATIONS = types_of("class interface enum annotation_defn")
IN_FILE = TYPE_DECLARATIONS | types_of("package import annotation comment empty_stmt")
IN_TYPE = TYPE_DECLARATIONS | FUNCTIONS | types_of("decl_stmt decl static block comment empty_stmt { } , ;")
WATCHED = FUNCTIONS | {ARGUMENTS, BLOCK, CLASS, OPEN, CLOSE}


def is_enum_constant(columns: Columns, declaration: int) -> bool:
    """Any other declaration with arguments or a body is a function that srcML missed."""
    around = columns.parent[declaration]
    if columns.type[around] == DECLARATION_STATEMENT:
        around = columns.parent[around]
    return around > 0 and columns.type[columns.parent[around]] == ENUM


def is_member(columns: Columns, function: int, bodies: Container[int]) -> bool:
    around = columns.parent[function]
    # The body of an enum constant is at times given a `block_content`.
    return (columns.parent[around] if columns.type[around] == CONTENT else around) in bodies


def is_among_constants(columns: Columns, function: int, code: str) -> bool:
    """The constant `UP() { }` passes for a constructor."""
    is_in_enum = columns.type[columns.parent[columns.parent[function]]] == ENUM
    return is_in_enum and character_before(code, columns.start[function]) in "{,"


def check_tree(columns: Columns, code: str) -> None:
    """Also tells anonymous classes, which srcML marks up as any other, by a type of their own."""
    types, parents, starts, ends = columns.type, columns.parent, columns.start, columns.end
    allowed = {0: IN_FILE}
    misread: list[int] = []
    anonymous: list[int] = []
    for node in [node for node, node_type in enumerate(types) if node_type in WATCHED]:
        node_type, parent = types[node], parents[node]
        is_sound = True
        if node_type == OPEN:
            is_sound = types[parent] == BLOCK and starts[parent] == starts[node]
        elif node_type == CLOSE:
            is_sound = types[parent] == BLOCK and ends[parent] == ends[node] and code[starts[parent]] == "{"
        elif node_type == CLASS:
            if types[parent] == EXPRESSION:
                anonymous.append(node)
        elif node_type in FUNCTIONS:
            is_sound = is_member(columns, node, allowed) and not is_among_constants(columns, node, code)
        elif node_type == ARGUMENTS:
            is_sound = types[parent] != DECLARATION or is_enum_constant(columns, parent)
        elif types[parent] in TYPE_DECLARATIONS:
            allowed[node] = IN_TYPE
        elif types[parent] == DECLARATION:
            is_sound = is_enum_constant(columns, parent)
            allowed[node] = IN_TYPE | {CONTENT}
        elif types[parent] == EXPRESSION and columns.field[node] != PSEUDO:
            # Only an array's initializer belongs there.
            is_sound = character_before(code, starts[node]) in "]=({,"
        if not is_sound:
            misread.append(node)
    misread += [node for node, parent in enumerate(parents) if parent in allowed and types[node] not in allowed[parent]]
    if misread:
        raise RefusalError(starts[min(misread)], "srcML cannot make out the code here")
    for node in anonymous:
        types[node] = ANONYMOUS_CLASS
