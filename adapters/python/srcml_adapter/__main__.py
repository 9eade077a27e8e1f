from protocol import Adapter, Columns, run
from srcml_adapter.disguise import add_hidden, disguise
from srcml_adapter.markup import read_markup
from srcml_adapter.routes import choose_route
from srcml_adapter.text_checks import check_text, code_of
from srcml_adapter.tree_checks import check_tree

version, to_markup = choose_route()


def read(text: str) -> Columns:
    code = code_of(text)
    check_text(code)
    disguised, hidden = disguise(text, code)
    columns = read_markup(to_markup(disguised), len(text))
    check_tree(columns, code)
    add_hidden(columns, hidden, code)
    return columns


run(Adapter(version, read, to_markup))
