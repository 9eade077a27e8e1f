"""javalang's parser, made to note which tokens each node covers.

A node's `span` is the index of its first token and that after its last. A node that no rule returns gets none here.
"""

from __future__ import annotations

from collections.abc import Callable

from javalang import tree
from javalang.ast import Node
from javalang.parser import JavaSyntaxError, Parser
from javalang.tokenizer import EndOfInput, Identifier, JavaToken
from javalang.util import LookAheadListIterator

from javalang_adapter.lexer import Lexed
from protocol import RefusalError

# Where several return the same node, the outermost has the last word.
SPANNED_RULES = """
    import_declaration class_or_interface_declaration class_body_declaration interface_body_declaration
    annotation_type_element_declaration enum_body enum_constant annotation element_value_pair
    element_value_array_initializer type basic_type reference_type created_name type_argument type_parameter
    variable_declarator constant_declarator array_initializer block local_variable_declaration_statement statement
    catch_clause resource switch_block_statement_group for_control expressionl expression_3 selector
""".split()

# No rule looks further ahead than this, except in a loop.
LONGEST_LOOK = 4


class Block(Node):  # type: ignore[misc]  # javalang has no types
    """In place of a bare list of statements, which could not say where its braces are."""

    attrs = ("statements",)


class QualifiedName(Node):  # type: ignore[misc]
    """In place of a dotted name in one string."""

    attrs = ()


class Name(str):
    span: tuple[int, int]


class Tokens(LookAheadListIterator):  # type: ignore[misc]
    marker: int

    def look(self, i: int = 0) -> JavaToken:
        try:
            return self.list[self.marker + i]
        except IndexError:
            # The search for the end of an annotation would never stop.
            if self.marker + i > len(self.list) + LONGEST_LOOK:
                raise StopIteration from None
            return self.default

    def pop_marker(self, reset: bool) -> None:
        # javalang's own also moves the marker below, so that a later retry can skip tokens.
        saved = self.saved_markers.pop()
        if reset:
            self.marker = saved


class SpanParser(Parser):  # type: ignore[misc]
    def __init__(self, tokens: list[JavaToken]) -> None:
        super().__init__(())
        self.tokens = Tokens(tokens)
        self.tokens.set_default(EndOfInput(""))
        self.furthest_error = (0, "")
        self.values = [token.value for token in tokens] + [""]

    # These three run several times a token, so each has a short cut for when it is asked about a spelling.

    def would_accept(self, first: str | type, *rest: str | type) -> bool:
        if type(first) is str and self.values[self.tokens.marker] != first:
            return False
        return (type(first) is str and not rest) or bool(super().would_accept(first, *rest))

    def try_accept(self, first: str | type, *rest: str | type) -> bool:
        if type(first) is str and self.values[self.tokens.marker] != first:
            return False
        return bool(super().try_accept(first, *rest))

    def accept(self, first: str | type, *rest: str | type) -> str:
        if not rest and type(first) is str and self.values[self.tokens.marker] == first:
            self.tokens.marker += 1
            return first
        value: str = super().accept(first, *rest)
        return value

    def illegal(self, description: str, at: JavaToken | None = None) -> None:
        # `accept` has already stepped over the token that it rejects.
        was_accepting = description.startswith("Expected '") or description == "Expected Identifier"
        self.furthest_error = max(self.furthest_error, (self.tokens.marker - was_accepting, description))
        raise JavaSyntaxError(description, at)

    def parse_identifier(self) -> Name:
        name = Name(self.accept(Identifier))
        name.span = (self.tokens.marker - 1, self.tokens.marker)
        return name

    def parse_qualified_identifier(self) -> Name | QualifiedName:
        first = self.tokens.marker
        spelling = super().parse_qualified_identifier()
        name = QualifiedName() if "." in spelling else Name(spelling)
        name.span = (first, self.tokens.marker)
        return name

    def parse_block(self) -> Block:
        return Block(statements=super().parse_block())

    def parse_par_expression(self) -> Node:
        first = self.tokens.marker
        expression = super().parse_par_expression()
        # In `(++a).b()` it is about to overwrite the operators too, which would leave the tree of `++a.b()`.
        if getattr(expression, "prefix_operators", None) and self.values[self.tokens.marker] in (".", "["):
            expression.needed_parentheses = (first, self.tokens.marker - 1)
        # In `(a.b().c()).d()` the outer selectors are about to overwrite the inner ones.
        if getattr(expression, "selectors", None):
            expression.inner_selectors = getattr(expression, "inner_selectors", []) + expression.selectors
            expression.selectors = []
        return expression

    def parse_method_reference(self) -> tuple[Node, list[Node]]:
        method, type_arguments = super().parse_method_reference()
        if not hasattr(method, "span"):
            method.span = (self.tokens.marker - 1, self.tokens.marker)
        return method, type_arguments

    def parse_type(self) -> tree.Type:
        tokens = self.tokens
        if tokens.look().value == "record" and isinstance(tokens.look(1), Identifier) and tokens.look(2).value == "(":
            self.illegal("A record, which javalang would take for a method")
        return super().parse_type()


def spanned(rule: Callable[[SpanParser], object]) -> Callable[[SpanParser], object]:
    def parse_and_note(parser: SpanParser) -> object:
        tokens = parser.tokens
        first = tokens.marker
        node = rule(parser)
        if isinstance(node, Node):
            node.span = (first, tokens.marker)
        return node

    return parse_and_note


for rule_name in SPANNED_RULES:
    setattr(SpanParser, f"parse_{rule_name}", spanned(getattr(SpanParser, f"parse_{rule_name}")))


def parse(lexed: Lexed) -> tree.CompilationUnit:
    """Reads every token, or refuses the file."""
    parser = SpanParser(lexed.tokens)
    try:
        return parser.parse()
    except (JavaSyntaxError, StopIteration) as error:
        # After a failed attempt it tries something else, whose error is further from the cause.
        index, problem = parser.furthest_error
        if isinstance(error, StopIteration) or index >= len(lexed.tokens):
            raise RefusalError(lexed.ends[-1], "unexpected end of file") from error
        raise RefusalError(lexed.starts[index], f"{problem} (javalang knows Java 8)") from error
