"""C, C++ and C#. Plainly broken code is refused, and a place that srcML misreads is reported beside the tree."""

from __future__ import annotations

from collections.abc import Callable

from protocol import Columns
from srcml_adapter.brackets import pair_brackets
from srcml_adapter.c_family.conditionals import choose_branches
from srcml_adapter.c_family.disguise import disguise
from srcml_adapter.c_family.expression_bodies import (
    add_semicolons,
    as_blocks,
    find_expression_bodies,
    remove_semicolons,
)
from srcml_adapter.c_family.interpolations import split_interpolated
from srcml_adapter.c_family.lexer import LEXICON, scan
from srcml_adapter.c_family.misreadings import Misreadings, note_missing_semicolons
from srcml_adapter.c_family.repairs import repair_markup, repair_tree
from srcml_adapter.c_family.text_checks import check_text
from srcml_adapter.c_family.untyped import add_types, find_untyped, remove_types
from srcml_adapter.edits import Edit, Span, add_hidden, apply_edits, outermost, writable
from srcml_adapter.markup import read_markup

MOST_PARSES = 5


def read(language: str, to_markup: Callable[[str], str], text: str) -> Columns:
    scanned = scan(text, language)
    branches = choose_branches(scanned.code, scanned.directives)
    left_out = [(span, " ") for span in branches.left_out]
    code = apply_edits(scanned.code, left_out)
    check_text(code, language)
    partners = pair_brackets(code)
    respelled, hidden = disguise(code, partners, language)
    bodies = find_expression_bodies(code) if language == "cs" else []
    untyped = [] if language == "cs" else find_untyped(code, partners, language)
    respelled += as_blocks(bodies)
    misreadings = Misreadings(apply_edits(code, respelled + blanks(code, hidden)), {**partners, **dict(bodies)})

    for _ in range(MOST_PARSES):
        hidden = outermost(hidden + misreadings.given_up)
        edits = scanned.edits + branches.edits + left_out + respelled + blanks(code, hidden)
        # A language has bodies or untyped functions, never both, so neither addition moves the other's offsets.
        disguised = add_types(add_semicolons(writable(apply_edits(text, edits)), bodies), untyped)
        markup = remove_types(remove_semicolons(to_markup(disguised)))
        columns = read_markup(repair_markup(markup, language), len(text), LEXICON)
        if not misreadings.review(columns):
            break

    repair_tree(columns, code, respelled)
    if language == "cs":
        split_interpolated(columns, text)
        note_missing_semicolons(columns, code)
    add_hidden(columns, hidden, code, LEXICON)
    add_hidden(columns, branches.left_out, text, LEXICON, "alternative")
    return columns


def blanks(code: str, hidden: list[Span]) -> list[Edit]:
    """Token by token, so that comments and preprocessor lines stay."""
    return [(token.span(), " ") for span in hidden for token in LEXICON.token.finditer(code, *span)]
