"""The constructs at which srcML misses a function or invents one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from srcml_adapter.edits import Edit, Span

Partners = dict[int, int]

MACRO = r"(?:[A-Z_][A-Z\d_]+|__\w+)\b"
STATEMENT_WORDS = "if|else|for|foreach|while|do|switch|case|return|sizeof|catch|throw|using|lock|fixed|new|when"
NOT_A_NAME = re.compile(rf"(?:{STATEMENT_WORDS})\b|{MACRO}")

# a < b && c > d, which is not a<b && c> d
COMPARISON = (re.compile(r" (<) [^;{}<>]*?(?:&&|\|\|) [^;{}<>]*>"), "%")
# The group of each pattern, and what it becomes. A keyword that is capitalized passes for a name.
ENUM_RESULT = (re.compile(r"(enum)(?<!\wenum)\s+\w+[\s*]+[\w:]+\s*\("), "Enum")
# int (*rows)[3]
ARRAY_POINTER = re.compile(r"(\()(?<=\w \()(?<!return \()[*&]\w+\)\[")
RESPELLED = {
    "c": ((re.compile(r"(<)(?<!<<)(?![<=])[^;{}<>]*>"), "%"), ENUM_RESULT, (ARRAY_POINTER, "*")),
    "cpp": (
        COMPARISON,
        ENUM_RESULT,
        (re.compile(r"(friend)(?<!\wfriend)\b[^;{}()]*\("), "static"),
        (ARRAY_POINTER, "*"),
        # void f(T value = {})
        (re.compile(r"=\s*(\{\})\s*[,)]"), "0"),
    ),
    "cs": (
        COMPARISON,
        (re.compile(r"(event)(?<![\w@]event)\b[^;{}=]*\{"), "Event"),
        (re.compile(r"(unsafe)(?<!\wunsafe)\s+\w"), "static"),
        (re.compile(r"(record)(?<![\w.]record)\s+(?:class|struct)\b"), "static"),
        # ref int Name()
        (re.compile(r"(ref)(?<!\wref) (?:readonly )?[\w.<>]+ \w+\("), "Ref"),
        (re.compile(r"(switch)(?<!\wswitch)\s*\{"), "Switch"),
        (
            re.compile(r"(record)(?<![\w.]record)\s+(?!class\b|struct\b|in\b|is\b|with\b|switch\b)\w+\s*[({<:]"),
            "struct",
        ),
        (re.compile(r"[(,]\s*(in)\s"), "In"),
        (re.compile(r"=\s*(default)\s*[,)]"), "Default"),
    ),
}
# The first group of each is blanked.
IN_C = (
    # int (name)(void)
    re.compile(r"^\w[\w \t*]*[ \t*](\()\w+\)\s*\(", re.MULTILINE),
    re.compile(r"^\w[\w \t*]*[ \t*]\(\w+(\))\s*\(", re.MULTILINE),
    # EXPORT(int) name(void)
    re.compile(rf"^(?:\w+[ *]+)*{MACRO} ?(\([\w \t*]+\))\s*(?!{NOT_A_NAME.pattern})\w+ ?\(", re.MULTILINE),
    # void printflike(1, 2) name(const char *format, ...)
    re.compile(rf"\w(\([\d, ]+\))\s*(?:\w+[ *]+){{0,4}}(?!{NOT_A_NAME.pattern})\w+\((?=(?:const |struct )?\w+ [\w*])"),
    # The other parenthesis of ARRAY_POINTER
    re.compile(r"\((?<=\w \()(?<!return \()[*&]\w+(\))\["),
)
PRIMARY_CONSTRUCTOR = re.compile(r"\b(?:record|class|struct)\s+(?!where\b|when\b)\w+\s*(?:<[\w\s,]*>\s*)?\(")
BLANKED = {
    "c": IN_C,
    "cpp": (
        *IN_C,
        # void (Widget::*member)(int)
        re.compile(r"\(((?:\w+::)+)\*\w*\)\s*\("),
        # template <class T, ENABLE_IF(T::value)>
        re.compile(rf",\s*{MACRO}(\((?:[^();]|\([^();]*\))*\))>\s"),
        # Widget() noexcept : size(0)
        re.compile(r"\)\s*(noexcept)\s*:(?!:)"),
        # INLINE Widget::~Widget()
        re.compile(rf"^({MACRO})\s+(?:\w+::)*(\w+)(?:<[\w, ]*>)?::~?\2\(", re.MULTILINE),
    ),
    "cs": (
        re.compile(r"(\?)(?:\s*\.(?!\d)|(?<=class\?))"),
        # class A(int size) : Base(size)
        re.compile(rf"{PRIMARY_CONSTRUCTOR.pattern}[^(){{}};]*\)\s*:\s*[\w.<>]+(\([^()]*\))"),
    ),
}

AFTER_PARAMETERS = re.compile(rf"\)(?:\s*(?:const|noexcept|override|final)\b)*\s*(?=(?!__attribute){MACRO})")
TRAILING_MACRO = re.compile(rf"{MACRO}\s*")
RETURNS_POINTER = re.compile(r"\(\s*\*\s*\w+\s*\(")
TUPLE_PART = r"[\w\s.<>?\[\],]"
TUPLE = re.compile(rf"\((?<!operator <\()(?=((?:{TUPLE_PART}|\({TUPLE_PART}*\))+\)))")
AFTER_TUPLE_TYPE = re.compile(r"\??(?:\[\])?\s+(?!(?:when|is|as|in|and|or|await|new|return)\b)\w+\s*[,)(<{=;]")
BEFORE_TUPLE_TYPE = re.compile(
    r"|this|params|in|out|ref|public|protected|internal|private|static|readonly|virtual|override|abstract"
)
CLASS_HEAD = re.compile(rf"\b(?:class|struct|union)\s+(?:{MACRO}\s+)?((?:\w+::)*(\w+))\s*(?:[;{{<]|:(?!:)|final\b)")
CALLED = re.compile(r"(?<![\w:~.])\w+(?=\s*\()")
WORD = re.compile(r"\w+")
SPACE = re.compile(r"\s*")


def disguise(code: str, partners: Partners, language: str) -> tuple[list[Edit], list[Span]]:
    """What to respell, and what to blank."""
    respelled = [(found.span(1), text) for pattern, text in RESPELLED[language] for found in pattern.finditer(code)]
    hidden = [found.span(1) for pattern in BLANKED[language] for found in pattern.finditer(code)]
    if language == "cpp":
        respelled += class_names(code)
    if language != "cs":
        return respelled, [*hidden, *trailing_macros(code, partners), *pointer_results(code, partners)]
    hidden += [(found.end() - 1, partners[found.end() - 1] + 1) for found in PRIMARY_CONSTRUCTOR.finditer(code)]
    for start, end in tuple_types(code):
        respelled.append(((start, start + 1), "T"))
        hidden.append((start + 1, end))
    return respelled, hidden


def word_before(code: str, offset: int) -> str:
    end = offset
    while end > 0 and code[end - 1].isspace():
        end -= 1
    start = end
    while start > 0 and (code[start - 1].isalnum() or code[start - 1] == "_"):
        start -= 1
    return code[start:end]


def is_parameter_list(code: str, opening: int) -> bool:
    """Or the arguments of a call, but not a condition, a cast or a macro's arguments."""
    name = word_before(code, opening)
    return name != "" and not NOT_A_NAME.fullmatch(name)


def after_space(code: str, offset: int) -> int:
    found = SPACE.match(code, offset)
    return found.end() if found else offset


def class_names(code: str) -> list[Edit]:
    """srcML knows a constructor by the name of the latest class, even a nested one or a friend. So all get one name."""
    heads = list(CLASS_HEAD.finditer(code))
    names = {head[2] for head in heads}
    uses = [word for head in heads for word in WORD.finditer(code, *head.span(1))]
    uses += [word for word in CALLED.finditer(code) if word[0] in names] if names else []
    return [(word.span(), "Q".ljust(len(word[0]))) for word in uses]


def trailing_macros(code: str, partners: Partners) -> Iterator[Span]:
    """void f() NOEXCEPT LOCKS(mutex);"""
    for found in AFTER_PARAMETERS.finditer(code):
        if not is_parameter_list(code, partners[found.start()]):
            continue
        end = found.end()
        while macro := TRAILING_MACRO.match(code, end):
            end = macro.end()
            if code.startswith("(", end):
                end = after_space(code, partners[end] + 1)
        if code.startswith((";", "{", "=", ":", "override"), end):
            yield found.end(), end


def pointer_results(code: str, partners: Partners) -> Iterator[Span]:
    """int (*name(void))(long)"""
    for found in RETURNS_POINTER.finditer(code):
        opening, closing = found.start(), partners[found.start()]
        rest = after_space(code, closing + 1)
        is_at_line_start = code[code.rfind("\n", 0, opening) + 1].isalpha()
        if (
            is_at_line_start
            and code.startswith(("(", "["), rest)
            and after_space(code, partners[found.end() - 1] + 1) == closing
        ):
            yield opening, opening + 1
            yield closing, partners[rest] + 1


def tuple_types(code: str) -> Iterator[Span]:
    """(int, int) name, and List<(int, int)>"""
    for found in TUPLE.finditer(code):
        start, end = found.start(), found.end(1)
        is_argument = code.endswith("<", 0, start) or (code.endswith(", ", 0, start) and code.startswith(">", end))
        is_before_name = AFTER_TUPLE_TYPE.match(code, end) and BEFORE_TUPLE_TYPE.fullmatch(word_before(code, start))
        if "," in found[1] and (is_argument or (is_before_name and not code.endswith(">", 0, start))):
            yield start, end
