"""Small changes to srcML's markup, so that a function holds all that belongs to it and each name is one token."""

from __future__ import annotations

import re

from protocol import SOURCE_TOKEN, Columns
from srcml_adapter.c_family.lexer import LEXICON
from srcml_adapter.edits import Edit
from srcml_adapter.markup import TYPES

# `operator const char *`
CONVERSION = re.compile(r"(<name>operator\s+)<name>(?!new\b|delete\b)(\w[^<]*)</name>")
DESTRUCTOR = re.compile(r"<name>~(\w+)</name>(?=\s*<parameter_list>)")
LEADING_ATTRIBUTES = re.compile(
    r"((?:(?:<attribute>__attribute(?:[^<]|<(?!/attribute>))*</attribute>"
    r"|<macro><name>__declspec(?:[^<]|<(?!/macro>))*</macro>)\s*)+)(<function(?:_decl)?>)"
)


def repair_markup(markup: str, language: str) -> str:
    markup = CONVERSION.sub(r"\1<type>\2</type>", markup)
    if language == "cs":
        return DESTRUCTOR.sub(r"~<name>\1</name>", markup)
    return LEADING_ATTRIBUTES.sub(r"\2\1", markup)


def repair_tree(columns: Columns, code: str, respelled: list[Edit]) -> None:
    """Gives a token that stood in for another the length of the real one, and for a symbol or `record` its type."""
    real = {start: code[start:end] for (start, end), _ in respelled}
    for node in [node for node, start in enumerate(columns.start) if start in real]:
        if columns.token[node] != SOURCE_TOKEN:
            continue
        start = columns.start[node]
        around, end = node, start + len(real[start])
        while around > 0 and columns.end[around] < end:
            columns.end[around] = end
            around = columns.parent[around]
        if real[start] == "record":
            columns.type[node], columns.type[columns.parent[node]] = TYPES["'record'"], TYPES["record"]
        elif real[start] in ("=>", ";", "("):
            columns.type[node] = LEXICON.type_of(real[start])
