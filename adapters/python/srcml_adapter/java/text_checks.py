"""srcML marks up any text and never complains. These checks refuse what is plainly not Java, or too new for it."""

from __future__ import annotations

import re
import unicodedata

from protocol import RefusalError
from srcml_adapter.brackets import pair_brackets

COMMENT_OR_QUOTED = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?!"")[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"|'(?:[^'\\\n]|\\[^\n][^'\n]*)'""", re.DOTALL
)
ODD_CHARACTER = re.compile(r"[^A-Za-z0-9_$ \t\n\f(){}\[\];,.@=<>!~?:+\-*/&|^%]")
TEXT_BLOCK = re.compile(r'"00[ \t]*\n')
NAME_CATEGORIES = ("L", "Nd", "Nl", "Mn", "Mc", "Pc", "Sc")

# Each pattern starts with a fixed word or a set of characters, which `re` finds far faster than a `\b`.
MISTAKES = {
    r"/\*": "a comment with no end",
    r"[-+*/%&|^=!~<.](?=\s*[;,)\]}])(?<!\+\+)(?<!--)(?<!\d\.)(?<!\.\*)(?<!\. \*)": "an operator with no operand",
    r"[;,(\[{]\s*[*/%&|^=]": "an operator with no operand",
}
TOO_NEW = {
    r"record(?<![\w$.]record)\s+(?!instanceof\b)[\w$]+\s*[(<]": "a record",
    r"sealed(?<![\w$.]sealed)\s+(?:[a-z]+\s+)*(?:class|interface)\b": "a sealed type",
    r"case(?<![\w$]case)\b[^:;{]*->|default\s*->": "a switch rule",
    r"switch(?<![\w$]switch)\b": "a switch expression",
    r"module(?<![\w$.]module)\s+[\w$.]+\s*\{": "a module",
}


def code_of(text: str) -> str:
    """The text, as long as it was, with spaces for each comment and zeros for each string or character."""
    return COMMENT_OR_QUOTED.sub(lambda found: (" " if found[0][0] == "/" else "0") * len(found[0]), text)


def start_of_space(code: str, offset: int) -> int:
    while offset > 0 and code[offset - 1].isspace():
        offset -= 1
    return offset


def character_before(code: str, offset: int) -> str:
    start = start_of_space(code, offset)
    return code[start - 1 : start]


def check_text(code: str) -> None:
    for odd in ODD_CHARACTER.finditer(code):
        # Its other two quotes were taken for an empty string.
        if TEXT_BLOCK.match(code, odd.start()):
            raise RefusalError(odd.start(), "srcML misreads a text block")
        if not unicodedata.category(odd[0]).startswith(NAME_CATEGORIES):
            raise RefusalError(odd.start(), f"{odd[0]!r} starts no Java token")
    for pattern, construct in TOO_NEW.items():
        for found in re.finditer(pattern, code):
            if found[0] != "switch" or not starts_statement(code, found.start()):
                raise RefusalError(found.start(), f"srcML misreads {construct}")
    for pattern, problem in MISTAKES.items():
        if mistake := re.search(pattern, code):
            raise RefusalError(mistake.start(), problem)
    pair_brackets(code)


def starts_statement(code: str, offset: int) -> bool:
    start = start_of_space(code, offset)
    return code.endswith((";", "{", "}", ":", ")", "else", "do"), 0, start)
