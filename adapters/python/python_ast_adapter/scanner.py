"""Finds what ast leaves out or misplaces: comments, the literals that a string is joined from, and f-strings' parts.

The tokenize module would do from Python 3.12 on. Before that it is slow, and takes an f-string for one token. The text
has been parsed by now, so nothing here looks for errors.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from protocol import RefusalError

Span = tuple[int, int]

QUOTES = (b'"""', b"'''", b'"', b"'")
IN_CODE = re.compile(rb"""[#"'\\]""")
IN_FIELD = re.compile(rb"""[#"'\\()\[\]{}:]|!(?!=)""")
COMMENT = re.compile(rb"#[^\r\n]*")
PREFIX = re.compile(rb"(?<![\w\x80-\xff])[bfrtu]{1,2}\Z", re.IGNORECASE)
CONVERSION = re.compile(rb"(?:!\w)?")
NAMED_ESCAPE = rb"\\N\{[^}]*\}|"


def run_of(quote: bytes, special: bytes, others: bytes) -> re.Pattern[bytes]:
    """Matches up to the closing quote, or to a special character that is not in one of the `others`."""
    mark = quote[:1]
    return re.compile(rb"(?:[^%b%b]+|%b|(?!%b)%b)*" % (mark, special, others, quote, mark), re.DOTALL)


PLAIN_TEXT = {quote: run_of(quote, rb"\\", rb"\\.") for quote in QUOTES}
# These two by whether the string is raw. A backslash does not escape a brace.
FORMAT_TEXT = {
    (quote, is_raw): run_of(quote, rb"\\{}", (b"" if is_raw else NAMED_ESCAPE) + rb"\\[^{}]?|\{\{|\}\}")
    for quote in QUOTES
    for is_raw in (False, True)
}
SPEC_TEXT = {False: re.compile(rb"(?:%b\\\\|[^{}])*" % NAMED_ESCAPE), True: re.compile(rb"[^{}]*")}


class Text(NamedTuple):
    start: int
    end: int


class Field(NamedTuple):
    """`{expression=!r:spec}`. Any of the last three may be empty."""

    start: int
    end: int
    expression: Span
    equals: Span
    conversion: Span
    spec: list[Text | Field]


class Scan:
    """Offsets count bytes of UTF-8, as ast's columns do."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        # With spaces for comments and for the backslashes that join lines, so that a search finds only code.
        self.code = bytearray(data)
        self.comments: list[Span] = []
        # Both by the literal's start. Only an f-string that has a field has parts.
        self.string_ends: dict[int, int] = {}
        self.string_parts: dict[int, list[Text | Field]] = {}
        at = 0
        while found := IN_CODE.search(data, at):
            at = self.skip(found.start())

    def skip(self, at: int) -> int:
        """Notes the comment, backslash or string here, and returns where it ends."""
        if self.data[at] in b"\"'":
            return self.skip_string(at)
        end = at + 1
        if self.data[at] in b"#":
            end = end_of(COMMENT, self.data, at)
            self.comments.append((at, end))
        self.code[at:end] = b" " * (end - at)
        return end

    def skip_string(self, at: int) -> int:
        data = self.data
        quote = data[at : at + 3] if data.startswith(QUOTES[:2], at) else data[at : at + 1]
        found = PREFIX.search(data, max(at - 2, 0), at)
        prefix = found[0].lower() if found else b""
        start = at - len(prefix)
        if b"f" in prefix or b"t" in prefix:
            is_raw = b"r" in prefix
            parts, at = self.read_parts(at + len(quote), FORMAT_TEXT[quote, is_raw], is_raw)
            if any(type(part) is Field for part in parts):
                self.string_parts[start] = parts
        else:
            at = end_of(PLAIN_TEXT[quote], data, at + len(quote))
        self.string_ends[start] = at + len(quote)
        return at + len(quote)

    def read_parts(self, at: int, text: re.Pattern[bytes], is_raw: bool) -> tuple[list[Text | Field], int]:
        parts: list[Text | Field] = []
        while True:
            end = end_of(text, self.data, at)
            if end > at:
                parts.append(Text(at, end))
            if not self.data.startswith(b"{", end):
                return parts, end
            parts.append(self.read_field(end, is_raw))
            at = parts[-1].end

    def read_field(self, start: int, is_raw: bool) -> Field:
        """It recurses as f-strings nest, which the parser has limited."""
        at = self.skip_expression(start + 1)
        written = self.code[start:at].rstrip()
        equals = (start + len(written) - written.endswith(b"="), start + len(written))
        expression = (at - len(self.code[start + 1 : at].lstrip()), start + len(written.removesuffix(b"=").rstrip()))
        conversion = (at, end_of(CONVERSION, self.data, at))
        at = self.skip_expression(conversion[1])
        spec: list[Text | Field] = []
        if self.data.startswith(b":", at):
            spec, at = self.read_parts(at + 1, SPEC_TEXT[is_raw], is_raw)
        return Field(start, at + 1, expression, equals, conversion, spec)

    def skip_expression(self, at: int) -> int:
        """Returns the offset of the next `!`, `:` or `}` that is in no brackets."""
        depth = 0
        while found := IN_FIELD.search(self.data, at):
            mark = found[0]
            if depth == 0 and mark in b"!:}":
                return found.start()
            depth += (mark in b"([{") - (mark in b")]}")
            at = self.skip(found.start()) if mark in b"#\"'\\" else found.end()
        # CPython reads `{{` as text after a field in a format specification, though not before one.
        raise RefusalError(len(self.data[:at].decode()), "a field of an f-string has no end")


def end_of(pattern: re.Pattern[bytes], data: bytes | bytearray, at: int) -> int:
    found = pattern.match(data, at)
    return found.end() if found else at
