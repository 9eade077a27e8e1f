"""Prints path:line:column of the name of each function that `ast` finds under a folder, as treemill's ids are."""

import ast
import re
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path

KEYWORDS = re.compile(r"(async[\s\\]+)?def[\s\\]+")


def name_positions(source: str) -> Iterator[tuple[int, int]]:
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        # ast gives the place of `def`, in bytes, and not that of the name.
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        keywords = KEYWORDS.match(text, len(text.encode()[: node.col_offset].decode()))
        assert keywords
        before = text[: keywords.end()].split("\n")
        yield node.lineno + len(before) - 1, len(before[-1].encode("utf-16-le")) // 2 + 1


def main(folder: Path) -> None:
    for path in sorted(folder.rglob("*.py")):
        with tokenize.open(path) as file:
            for line, column in name_positions(file.read()):
                print(f"{path.relative_to(folder).as_posix()}:{line}:{column}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
