"""Java, which is refused wherever srcML would misread it."""

from collections.abc import Callable

from protocol import Columns
from srcml_adapter.edits import add_hidden
from srcml_adapter.java.disguise import disguise
from srcml_adapter.java.lexicon import LEXICON
from srcml_adapter.java.text_checks import check_text, code_of
from srcml_adapter.java.tree_checks import check_tree
from srcml_adapter.markup import read_markup


def read(to_markup: Callable[[str], str], text: str) -> Columns:
    code = code_of(text)
    check_text(code)
    disguised, hidden = disguise(text, code)
    columns = read_markup(to_markup(disguised), len(text), LEXICON)
    check_tree(columns, code)
    add_hidden(columns, hidden, code, LEXICON)
    return columns
