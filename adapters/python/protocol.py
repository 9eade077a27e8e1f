"""The adapter's side of treemill's fast protocol: a greeting, then one JSON line in and one out for each file."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import sys
import threading
import traceback
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from struct import pack

NO_PARENT = -1
NO_TOKEN = 0
SOURCE_TOKEN = 1

# Before Python 3.11 each call takes C stack too, and must run into the limit before it runs out of that.
RECURSION_LIMIT = 100_000
STACK_BYTES = 256 * 1024 * 1024


class RefusalError(Exception):
    """The parser does not know the syntax at an offset of the text, in code points."""

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(problem)
        self.offset = offset


class Names(dict[str, int]):
    """Numbers names in the order of first use."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


class Columns:
    """A tree, with one entry a node in each column."""

    def __init__(self) -> None:
        self.types: list[str] = []
        self.fields: list[str] = []
        self.type: list[int] = []
        self.field: list[int] = []
        self.parent: list[int] = []
        self.start: list[int] = []
        self.end: list[int] = []
        self.token: list[int] = []
        # By node, the tokens that are not a slice of the text.
        self.spellings: dict[int, str] = {}

    def packed(self) -> dict[str, object]:
        numbers = {key: getattr(self, key) for key in ("type", "field", "parent", "start", "end", "token")}
        packed = {key: b64encode(pack(f"<{len(column)}i", *column)).decode() for key, column in numbers.items()}
        tree: dict[str, object] = {"types": self.types, "fields": self.fields, **packed}
        if self.spellings:
            tree["token"] = [self.spellings.get(node, token) for node, token in enumerate(self.token)]
        return tree


@dataclass
class Adapter:
    version: str
    read: Callable[[str], Columns]
    # The parser alone, as the benchmark's yardstick.
    parse_bare: Callable[[str], object]
    # What the ranges of its nodes count.
    offsets: str = "code points"


def answer(adapter: Adapter, text: str) -> dict[str, object]:
    try:
        return adapter.read(text).packed()
    except RefusalError as refusal:
        line = text.count("\n", 0, refusal.offset) + 1
        before = text[text.rfind("\n", 0, refusal.offset) + 1 : refusal.offset]
        column = len(before.encode("utf-16-le", "surrogatepass")) // 2 + 1
        return {"error": f"line {line}, column {column}: {refusal}", "reason": "syntax error"}
    except RecursionError:
        return {"error": "its nesting overflowed the parser's stack", "reason": "too deep"}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}", "reason": "parser failed"}


def serve(adapter: Adapter) -> None:
    with os.fdopen(os.dup(1), "wb") as output:
        # Whatever a library prints must not be taken for an answer.
        os.dup2(2, 1)

        def send(message: dict[str, object]) -> None:
            output.write(json.dumps(message, separators=(",", ":"), check_circular=False).encode() + b"\n")
            output.flush()

        send({"protocol": 1, "version": adapter.version, "offsets": adapter.offsets})
        for line in sys.stdin.buffer:
            send(answer(adapter, json.loads(line)["text"]))


def parse_listed(adapter: Adapter, listing: str) -> None:
    for path in Path(listing).read_text("utf-8").splitlines():
        text = Path(path).read_text("utf-8", "replace")
        # Parsers refuse a file in many ways, and the time until then counts all the same.
        with contextlib.suppress(Exception):
            adapter.parse_bare(text)


def run(adapter: Adapter) -> None:
    """Serves standard input, or with `--bare LIST` parses the files named there."""

    def work() -> None:
        try:
            if sys.argv[1:2] == ["--bare"]:
                parse_listed(adapter, sys.argv[2])
            else:
                serve(adapter)
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    # Trees have no cycles, so frequent collections would only walk them again and again.
    gc.set_threshold(200_000)
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
