"""Tells code from comments, literals and preprocessor lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from srcml_adapter.edits import Edit
from srcml_adapter.markup import Lexicon

BLOCK_COMMENT = r"/\*.*?\*/"
STRING = r'"(?:[^"\\\n]|\\.)*"'
QUOTED = rf"{STRING}|'(?:[^'\\\n]|\\.)*'"

LEXICON = Lexicon(
    token=re.compile(
        rf"//[^\n]*|{BLOCK_COMMENT}|{QUOTED}|\.?\d(?:[eEpP][-+]|[\w.])*|[\w$]+"
        r"|->|::|\.\.\.|\+\+|--|&&|\|\||(?:<<|[-+*/%&|^=!<])=?|[^\s\\]",
        re.DOTALL,
    ),
    keywords=frozenset(
        """asm break case catch checked class continue default delegate do else enum event extern finally fixed for
        foreach friend goto if in interface lock namespace noexcept operator private protected public return sizeof
        struct switch template throw try typedef typename unchecked union unsafe using where while""".split()
    ),
    delimiters=frozenset(("(", ")", ",", ".", "::", "...", "->")),
)

C_PARTS = {
    "directive": rf"^[ \t]*#(?:[^\n\\/\"']|{BLOCK_COMMENT}|//(?:\\\n|[^\n])*|{QUOTED}|\\\n|[^\n])*",
    "comment": rf"//(?:\\\n|[^\n])*|{BLOCK_COMMENT}",
    # srcML also trips over two strings with nothing between.
    "raw": rf'\b(?:u8|[uUL])?R"(?P<mark>[^\s()\\]{{0,16}})\(.*?\)(?P=mark)"|(?:{STRING}){{2,}}',
    # 1'000
    "number": r"\b\d\w*(?:'\w+)+",
    "plain": QUOTED,
}
HOLE = rf"\{{\{{|\{{(?:[^}}\"'{{]|{QUOTED})*\}}"
CSHARP_PARTS = {
    "directive": r"^[ \t]*#[^\n]*",
    "comment": rf"//[^\n]*|{BLOCK_COMMENT}",
    "raw": (
        r'\$*(?P<mark>"{3,}).*?(?P=mark)'
        rf'|(?:\$@|@\$)"(?:[^"{{]|""|{HOLE})*"|\$"(?:[^"\\{{\n]|\\.|{HOLE})*"|@"(?:[^"]|"")*"'
    ),
    "plain": QUOTED,
}


def any_of(parts: dict[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{part})" for name, part in parts.items()), re.DOTALL | re.MULTILINE)


NOT_CODE = {"c": any_of(C_PARTS), "cpp": any_of(C_PARTS), "cs": any_of(CSHARP_PARTS)}
# The group is what would open a literal or a comment and never close it, as in `#error don't`.
STRAY_IN_DIRECTIVE = re.compile(rf"//.*|{BLOCK_COMMENT}|{QUOTED}|([\"']|/\*)", re.DOTALL)


@dataclass
class Scanned:
    # The text, as long as it was, with spaces for each comment and preprocessor line, and zeros for each literal.
    code: str = ""
    directives: list[re.Match[str]] = field(default_factory=list)
    # They make plain what srcML's own lexer would trip over.
    edits: list[Edit] = field(default_factory=list)


def scan(text: str, language: str) -> Scanned:
    scanned = Scanned()

    def replace(found: re.Match[str]) -> str:
        kind, length = found.lastgroup, len(found[0])
        if kind == "directive":
            scanned.directives.append(found)
            strays = STRAY_IN_DIRECTIVE.finditer(text, *found.span())
            scanned.edits += [(stray.span(), "?") for stray in strays if stray[1]]
        elif kind == "raw":
            scanned.edits.append((found.span(), f'"{"x" * (length - 2)}"'))
        elif kind == "number":
            scanned.edits.append((found.span(), "1"))
        return (" " if kind in ("directive", "comment") else "0") * length

    scanned.code = NOT_CODE[language].sub(replace, text)
    return scanned
