"""The two ways to run srcML. Both turn Java into XML."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

Route = tuple[str, Callable[[str], str]]

FLAGS = ("--language=Java", "--src-encoding=UTF-8", "--xml-encoding=UTF-8")


def choose_route() -> Route:
    program = shutil.which("srcml")
    return program_route(program) if program else wheel_route()


def program_route(program: str) -> Route:
    def call(*arguments: str, text: str = "") -> str:
        result = subprocess.run([program, *arguments], input=text.encode(), capture_output=True, check=False)
        if result.returncode != 0:
            complaint = result.stderr.decode(errors="replace").strip()[-500:]
            raise RuntimeError(f"srcml exited with status {result.returncode}: {complaint}")
        return result.stdout.decode()

    number = re.search(r"\d+(\.\d+)+", call("--version"))
    version = f"srcml {number[0] if number else 'of unknown version'} (the program)"
    # With no file named it reads standard input, where an empty text would be no input.
    return version, lambda text: call(*FLAGS, text=text) if text else "<unit/>"


def wheel_route() -> Route:
    import srcml_caller

    def to_markup(text: str) -> str:
        markup: str | None = srcml_caller.to_srcml(text, srcml_caller.CodeLanguage.java, include_positions=False)
        if markup is None:
            raise RuntimeError("srcML gave no XML")
        return markup

    pin = Path(__file__).with_name("requirements.txt").read_text("utf-8")
    return f"{pin.strip().replace('==', ' ')} (the wheel)", to_markup
