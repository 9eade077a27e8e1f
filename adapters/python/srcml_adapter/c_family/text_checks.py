"""srcML marks up any text and never complains. These checks refuse what no macro could make right."""

from __future__ import annotations

import re

from protocol import RefusalError

MISTAKES = {
    r"/\*": "a comment with no end",
    r"[\"']": "a literal with no end",
    r"[`#]|@(?!\w)": "a character that starts no token",
    # Not `T*;` or `Base::operator=;`, which may end a `using`.
    r"[-+/%|^=](?=\s*;)(?<![-+=|]{2})(?<!operator.)(?<!operator .)(?<![-+*/%&|^<>!]=)": "an operator with no operand",
}
IN_C = {r"\*\s*;": "an operator with no operand"}


def check_text(code: str, language: str) -> None:
    for pattern, problem in {**MISTAKES, **(IN_C if language == "c" else {})}.items():
        if mistake := re.search(pattern, code):
            raise RefusalError(mistake.start(), problem)
