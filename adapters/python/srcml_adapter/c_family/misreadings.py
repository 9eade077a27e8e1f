"""Finds where srcML has lost its way, which may cost functions or give them the wrong extent.

A function that it misreads is then emptied and the file parsed again, so that the functions after it are sound.
"""

from __future__ import annotations

import re

from srcml_adapter.c_family.disguise import Partners, after_space, is_parameter_list
from srcml_adapter.edits import Span
from srcml_adapter.markup import TYPES, Markup, types_of

OPEN, BLOCK, EXTERN = TYPES["{"], TYPES["block"], TYPES["extern"]
FUNCTIONS = types_of("function constructor destructor")
SCOPES = types_of("class struct union interface namespace extern")
# A brace below one of these starts no member.
HOLDS_STATEMENTS = types_of("block_content init lambda member_init_list property try")
TERMINATED = types_of("return throw break continue goto expr_stmt")
MACRO, STATEMENTS = TYPES["macro"], TYPES["block_content"]
OPERANDS = types_of("then else")
AWAITED_STATEMENT = re.compile(r"await\s+(?:foreach|using)\b")
STATEMENT_START = re.compile(r"\s*(?!(?:is|as|with)\b|switch\s*\{)[^\W\d]")
BODY = re.compile(r"\)(?:\s*(?:const|noexcept|override|final)\b)*\s*\{")


class Misreadings:
    def __init__(self, code: str, partners: Partners) -> None:
        """`code` is as srcML sees it."""
        self.code = code
        self.partners = partners
        # By the brace of what looks like a function's body, the end of its parameters.
        self.bodies = {
            found.end() - 1: found.start()
            for found in BODY.finditer(code)
            if found.start() in partners and is_parameter_list(code, partners[found.start()])
        }
        # What is to be blanked, and the braces of the functions that it lies in.
        self.given_up: list[Span] = []
        self.emptied: set[int] = set()

    def review(self, columns: Markup) -> bool:
        """Notes the problems in `columns`, and says whether to parse again."""
        types, parents, starts, ends = columns.type, columns.parent, columns.start, columns.end
        count = len(self.given_up)
        for brace in [node for node, found in enumerate(types) if found == OPEN and starts[node] in self.partners]:
            block, offset = parents[brace], starts[brace]
            holder = types[parents[block]] if types[block] == BLOCK else None
            if offset in self.emptied:
                columns.problems[brace] = "srcML cannot make out this function"
            elif holder in FUNCTIONS or holder in SCOPES:
                if ends[block] != self.partners[offset] + 1:
                    columns.problems[brace] = "srcML does not find where this block ends"
                    if holder in FUNCTIONS:
                        self.give_up(offset)
            elif offset in self.bodies and not is_among_statements(columns, brace):
                columns.problems[brace] = "srcML does not see a function here"
                # Any but the first may be lost only through that one.
                if len(self.given_up) == count:
                    self.give_up(offset, self.partners[self.bodies[offset]])
        return len(self.given_up) > count

    def give_up(self, brace: int, *other_brackets: int) -> None:
        self.emptied.add(brace)
        self.given_up += [(after_space(self.code, at + 1), self.partners[at]) for at in (brace, *other_brackets)]


def note_missing_semicolons(columns: Markup, code: str) -> None:
    """srcML lets a statement go without one. Only in a language with no macros is that surely an error."""
    for node, kind in enumerate(columns.type):
        end = columns.end[node]
        is_statement = kind in TERMINATED or (kind == MACRO and is_call_before_word(columns, node, code))
        if not is_statement or code[end - 1] in ";}" or code.startswith(";", after_space(code, end)):
            continue
        if not is_expression(columns, node, code):
            columns.problems[node] = 'missing ";"'


def is_call_before_word(columns: Markup, node: int, code: str) -> bool:
    """srcML takes `G()` for a macro in `G() else` and `G() H();`."""
    end = columns.end[node]
    return (
        code[end - 1] == ")"
        and STATEMENT_START.match(code, end) is not None
        and columns.type[columns.parent[node]] == STATEMENTS
    )


def is_expression(columns: Markup, node: int, code: str) -> bool:
    """srcML also sees statements in `a ? throw b : c`, `await foreach`, and an initializer that has a lambda."""
    start, end = columns.start[node], columns.end[node]
    before = start
    while before > 0 and code[before - 1].isspace():
        before -= 1
    return (
        start == end
        or columns.type[columns.parent[node]] in OPERANDS
        or code.endswith((",", "=>"), 0, before)
        or code.startswith(",", after_space(code, end))
        or AWAITED_STATEMENT.match(code, start) is not None
    )


def is_among_statements(columns: Markup, node: int) -> bool:
    types, parents = columns.type, columns.parent
    # The block of `extern "C" { }` has a `block_content` too.
    while node > 0 and (types[node] not in HOLDS_STATEMENTS or types[parents[parents[node]]] == EXTERN):
        node = parents[node]
    return node > 0
