"""C, C++ and C#. Plainly broken code is refused, and a place that srcML misreads is reported beside the tree."""

from __future__ import annotations

import re
from collections.abc import Callable

from protocol import Columns, RefusalError
from srcml_adapter.brackets import pair_brackets
from srcml_adapter.c_family.conditionals import Choice, choose_branches, lies_in
from srcml_adapter.c_family.disguise import STATEMENT_WORDS, disguise
from srcml_adapter.c_family.expression_bodies import (
    add_semicolons,
    as_blocks,
    find_expression_bodies,
    remove_semicolons,
)
from srcml_adapter.c_family.grafts import graft
from srcml_adapter.c_family.interpolations import split_interpolated
from srcml_adapter.c_family.lexer import LEXICON, Scanned, scan
from srcml_adapter.c_family.misreadings import Misreadings, note_missing_semicolons
from srcml_adapter.c_family.repairs import repair_markup, repair_tree
from srcml_adapter.c_family.text_checks import check_text
from srcml_adapter.c_family.untyped import add_types, find_untyped, remove_types
from srcml_adapter.edits import Edit, Span, add_hidden, apply_edits, outermost, writable
from srcml_adapter.markup import Markup, read_markup

MOST_PARSES = 5
# Each costs a parse of the file.
MOST_TURNS = 32
ENDS_FUNCTION = re.compile(r"\}|=>")
FUNCTION = re.compile(rf"\b(?!(?:{STATEMENT_WORDS})\b)\w+\s*\([^(){{}};]*\)[\w\s]*\{{[^}}]*\}}")


def read(language: str, to_markup: Callable[[str], str], text: str) -> Columns:
    scanned = scan(text, language)
    code, directives = scanned.code, scanned.directives
    turns = iter(range(MOST_TURNS))

    def read_within(spans: list[Span], choice: Choice) -> Markup:
        """A branch in `spans` that `choice` leaves out, and that may hold a function, gets a turn of its own."""
        columns = read_choice(language, to_markup, text, scanned, choice)
        unread = {span for span in choice.left_out if lies_in(span[0], spans)}
        waiting = sorted(span for span in unread - choice.prose if ENDS_FUNCTION.search(code, *span))
        while waiting and next(turns, None) is not None:
            other = choose_branches(code, directives, [start for start, _ in waiting])
            shown = [span for span in waiting if not lies_in(span[0], other.left_out)]
            waiting = [span for span in waiting if lies_in(span[0], other.left_out)]
            try:
                graft(columns, read_within(shown, other), shown)
            except RefusalError:
                # No build takes these branches together.
                continue
            unread -= set(shown)
        for span in sorted(unread):
            if span not in choice.prose and FUNCTION.search(code, *span):
                columns.problems[len(columns.type)] = "srcML cannot read the functions of this branch"
            add_hidden(columns, [span], text, LEXICON, "alternative")
        return columns

    return read_within([(0, len(text))], choose_branches(code, directives, []))


def read_choice(
    language: str, to_markup: Callable[[str], str], text: str, scanned: Scanned, branches: Choice
) -> Markup:
    """Without the branches that are left out."""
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
    return columns


def blanks(code: str, hidden: list[Span]) -> list[Edit]:
    """Token by token, so that comments and preprocessor lines stay."""
    return [(token.span(), " ") for span in hidden for token in LEXICON.token.finditer(code, *span)]
