"""Finds a storage or a language by name, as the command does."""

import re
from collections.abc import Mapping, Sequence

from ._errors import TreemillError

LANGUAGE_NAMES = {
    "c++": "cpp",
    "c#": "cs",
    "csharp": "cs",
    "golang": "go",
    "javascript": "js",
    "jsx": "js",
    "python": "py",
    "python3": "py",
    "ruby": "rb",
    "rust": "rs",
    "tsx": "ts",
    "typescript": "ts",
}


def find_name(name: str, choices: Sequence[str]) -> str | None:
    return next((choice for choice in choices if _loose(choice) == _loose(name)), None)


def choose(folder: str, what: str, wanted: str | None, present: Sequence[str]) -> str:
    if wanted is None and len(present) == 1:
        return present[0]
    if wanted is not None and (found := find_name(wanted, present)):
        return found
    problem = f"Say which {what} of {folder} to read" if wanted is None else f'{folder} has no {what} "{wanted}"'
    raise TreemillError(f"{problem}. It has: {', '.join(present)}.")


def choose_language(folder: str, wanted: str | None, holdouts: Mapping[str, Mapping[str, int]]) -> str:
    """A language with no sample, such as that of a stray script, counts only if it is named."""
    present = list(holdouts)
    if wanted is None:
        present = [language for language in present if any(holdouts[language].values())] or present
    else:
        wanted = find_name(wanted, present) or find_name(LANGUAGE_NAMES.get(_loose(wanted), wanted), present) or wanted
    return choose(folder, "language", wanted, present)


def _loose(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.lower())
