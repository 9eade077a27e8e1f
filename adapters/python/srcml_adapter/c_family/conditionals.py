"""srcML reads the branches of an `#if` one after the other, and nothing under `#if 0`.

That is right where each branch is whole. Where two start the same thing, such as a function, it must see only one
at a time.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from srcml_adapter.edits import Edit, Span, outermost

CONDITIONAL = re.compile(r"\s*#\s*(?:(?P<opens>if(?:n?def)?)|el(?:se|if(?:n?def)?)|(?P<closes>endif))\b")
NEVER = re.compile(r"\s*#\s*(?:el)?if\s+(0|false)\s*(?:$|/[/*])")
PROSE = re.compile(r"[\"'`@#]")


@dataclass
class Branch:
    start: int
    end: int = 0
    # The `0` of `#if 0`.
    never: Span | None = None
    open_brackets: int = 0
    last_character: str = ";"
    has_block: bool = False
    has_prose: bool = False

    def add_code(self, code: str) -> None:
        self.open_brackets += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        self.last_character = code.rstrip()[-1:] or self.last_character
        self.has_block |= "}" in code
        self.has_prose |= PROSE.search(code) is not None

    def add_branch(self, inner: Branch) -> None:
        self.open_brackets += inner.open_brackets
        self.has_block |= inner.has_block
        self.has_prose |= inner.has_prose

    def is_whole(self) -> bool:
        return self.open_brackets == 0 and self.last_character in ";},:]"


@dataclass
class Choice:
    # Whether a later branch that opens or closes a bracket counts before a first that does not.
    prefers_unbalanced: bool
    # The offsets of branches that are to be read, in order. A branch that is or holds one comes before any other.
    wanted: list[int]
    left_out: list[Span] = field(default_factory=list)
    prose: set[Span] = field(default_factory=set)
    edits: list[Edit] = field(default_factory=list)

    def settle(self, branches: list[Branch], around: Branch) -> None:
        live = [branch for branch in branches if not branch.never]
        unbalanced = [branch for branch in live if branch.open_brackets and self.prefers_unbalanced]
        wanted = [branch for branch in branches if holds_any((branch.start, branch.end), self.wanted)]
        first = next(iter(wanted or unbalanced or live), None)
        for branch in branches:
            if branch.never:
                self.edits.append((branch.never, "1"))
            if branch is first or can_stay(branch, first):
                around.add_branch(branch)
            elif branch.start < branch.end:
                self.left_out.append((branch.start, branch.end))
                if branch.never and branch.has_prose:
                    self.prose.add((branch.start, branch.end))


def lies_in(offset: int, spans: list[Span]) -> bool:
    """The spans are in order, and apart."""
    after = bisect_left(spans, (offset + 1, 0))
    return after > 0 and offset < spans[after - 1][1]


def holds_any(span: Span, offsets: list[int]) -> bool:
    return bisect_left(offsets, span[0]) < bisect_left(offsets, span[1])


def can_stay(branch: Branch, first: Branch | None) -> bool:
    if branch.never and (branch.has_prose or not branch.is_whole()):
        return False
    return branch.open_brackets == 0 and (first is None or first.is_whole() or branch.has_block)


def choose_branches(code: str, directives: list[re.Match[str]], wanted: list[int]) -> Choice:
    """The first branches, unless only others leave the file's brackets even."""
    first, open_brackets = choose(code, directives, Choice(prefers_unbalanced=False, wanted=wanted))
    if open_brackets == 0:
        return first
    other, open_brackets = choose(code, directives, Choice(prefers_unbalanced=True, wanted=wanted))
    return other if open_brackets == 0 else first


def choose(code: str, directives: list[re.Match[str]], choice: Choice) -> tuple[Choice, int]:
    """A stray `#else` or `#endif` is let pass, since a snippet may be cut from between two."""
    nested = [[Branch(0)]]
    done = 0
    for directive in directives:
        kind = CONDITIONAL.match(directive[0])
        if not kind or (len(nested) == 1 and not kind["opens"]):
            continue
        current = nested[-1][-1]
        current.add_code(code[done : directive.start()])
        # The line breaks around a branch stay.
        current.end, done = directive.start() - 1, directive.end()
        if kind["closes"]:
            branches = nested.pop()
            choice.settle(branches, nested[-1][-1])
            continue
        never = NEVER.match(directive.string, *directive.span())
        if kind["opens"]:
            nested.append([])
        nested[-1].append(Branch(done + 1, never=never.span(1) if never else None))
    choice.left_out = outermost(choice.left_out)
    nested[0][0].add_code(code[done:])
    return choice, nested[0][0].open_brackets
