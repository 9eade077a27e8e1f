"""Runs `treemill mine`. docs/reference/commands.md says what the command prints, and what its statuses mean."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ._errors import TreemillError, TreemillWarning, UsageError
from ._manifest import Manifest, read_manifest

StrPath = str | os.PathLike[str]

_WRONG_USAGE = 2
# Enough for the report of a crash in Node.
_MESSAGES_KEPT = 30


class Progress(NamedTuple):
    message: str
    share: float | None
    """How much of the current stage is done, from 0 to 1. None for a message that only says what is going on."""


def print_progress(progress: Progress) -> None:
    share = "" if progress.share is None else f"{progress.share:.0%}  "
    print(share + progress.message, file=sys.stderr, flush=True)


def mine(
    *sources: StrPath,
    output: StrPath | None = None,
    language: str | Sequence[str] | None = None,
    force: bool = False,
    resume: bool = False,
    on_progress: Callable[[Progress], object] | None = print_progress,
    command: StrPath = "treemill",
    **config: object,
) -> Manifest:
    """Mines folders, files, archives and tables into `output`, and returns the manifest.

    One source may be a YAML config. Other keywords are keys of the config, such as `storage="parquet"`. `command` is
    the treemill program, by name or path. Raises a UsageError if it refuses to start, and a TreemillError if it fails.
    """
    if not sources:
        raise UsageError("Give the folders, files, archives or tables to mine, or a YAML config.")
    flags = ["--json", *["--force"] * force, *["--resume"] * resume]
    if output is not None:
        flags.append(f"--output={_path(output)}")
    if language is not None:
        flags.append(f"--language={language if isinstance(language, str) else ','.join(language)}")
    # JSON is YAML, and its quotes keep a text such as "1" a text.
    flags += [f"--set={key}={json.dumps(value, default=_path, ensure_ascii=False)}" for key, value in config.items()]
    printed = _run([*_program(command), "mine", *flags, "--", *map(_path, sources)], on_progress)
    return read_manifest(json.loads(printed)["outputDir"])


def _path(path: StrPath) -> str:
    # No shell is there to expand `~`.
    return os.path.expanduser(path)  # noqa: PTH111


def _program(command: StrPath) -> list[str]:
    found = shutil.which(_path(command))
    if not found:
        raise TreemillError(
            f'The command "{command}" was not found. In a clone of treemill, run `npm start` and `npm link`. '
            'Or give its path, as in command="node_modules/.bin/treemill".'
        )
    if Path(found).suffix.lower() != ".cmd":
        return [found]
    # On Windows, npm's launcher would go through cmd.exe, which reads `&` and `%` in an argument as its own.
    folder = Path(found).parent
    packages = folder.parent if folder.name == ".bin" else folder / "node_modules"
    return ["node", str(packages / "treemill" / "bin" / "treemill.js")]


def _run(arguments: list[str], on_progress: Callable[[Progress], object] | None) -> bytes:
    # A pipe for the result could fill up while the messages are being read.
    with (
        tempfile.TemporaryFile() as result,
        subprocess.Popen(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=result,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process,
    ):
        try:
            error, last_messages = _follow(process.stderr or (), on_progress)
        except BaseException:
            # A notebook's interrupt reaches only Python. The run has saved its place for `resume`.
            process.terminate()
            process.wait()
            raise
        status = process.wait()
        if status == 0:
            result.seek(0)
            return result.read()
    if error:
        raise (UsageError if status == _WRONG_USAGE else TreemillError)(error)
    ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    raise TreemillError(f"treemill mine {ending}. Its last messages:\n{last_messages}")


def _follow(lines: Iterable[str], on_progress: Callable[[Progress], object] | None) -> tuple[str, str]:
    """Passes on progress and warnings. Returns the error, which runs to the end, and the last other messages."""
    error: list[str] = []
    messages = deque[str](maxlen=_MESSAGES_KEPT)
    for line in lines:
        if error or line.startswith("error: "):
            error.append(line)
        elif line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: ").strip(), TreemillWarning, stacklevel=4)
        elif message := line.rstrip():
            messages.append(message)
            counted = re.fullmatch(r"(\d+)%  (.*)", message)
            if on_progress:
                on_progress(Progress(counted[2], int(counted[1]) / 100) if counted else Progress(message, None))
    return "".join(error).removeprefix("error: ").strip(), "\n".join(messages)
