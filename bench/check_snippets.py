"""Parses the code of each sample of a dataset, and compares its tree with that of the function in its file.

Usage: check_snippets.py SOURCE HOLDOUT, where HOLDOUT has the `tokens.jsonl` of the label `none`.
"""

import ast
import functools
import json
import sys
import tokenize
import warnings
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@functools.lru_cache(maxsize=1)
def functions_in(path: Path) -> dict[int, ast.AST]:
    """By line, without the docstrings that mining drops. Empty for a file that this Python cannot read."""
    try:
        with tokenize.open(path) as file:
            nodes = list(ast.walk(ast.parse(file.read())))
    except (SyntaxError, ValueError):
        return {}
    functions = [node for node in nodes if isinstance(node, FUNCTIONS)]
    for function in functions:
        if ast.get_docstring(function, clean=False) is not None:
            function.body = function.body[1:] or [ast.Pass()]
    return {function.lineno: function for function in functions}


def main(source: Path, holdout: Path) -> None:
    warnings.simplefilter("ignore")
    samples = 0
    invalid: list[str] = []
    different: list[str] = []
    with (holdout / "tokens.jsonl").open(encoding="utf-8") as lines:
        for sample in map(json.loads, lines):
            path, line, _ = sample["id"].rsplit(":", 2)
            original = functions_in(source / path).get(int(line))
            if original is None:
                continue
            samples += 1
            try:
                if [ast.dump(node) for node in ast.parse(sample["code"]).body] != [ast.dump(original)]:
                    different.append(sample["id"])
            except SyntaxError:
                invalid.append(sample["id"])
    print(json.dumps({"samples": samples, "invalid": invalid, "different": different}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
