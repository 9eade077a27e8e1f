"""The two ways to run srcML. Both turn source into XML."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

Route = tuple[str, Callable[[str], str]]

ENCODINGS = ("--src-encoding=UTF-8", "--xml-encoding=UTF-8")
# What the program and the wheel call each language.
NAMES = {"java": ("Java", "java"), "c": ("C", "c"), "cpp": ("C++", "c_plus_plus"), "cs": ("C#", "c_sharp")}


def choose_route(language: str) -> Route:
    program = shutil.which("srcml")
    for_program, for_wheel = NAMES[language]
    return program_route(program, for_program) if program else wheel_route(for_wheel)


def program_route(program: str, language: str) -> Route:
    def call(*arguments: str, text: str = "") -> str:
        result = subprocess.run([program, *arguments], input=text.encode(), capture_output=True, check=False)
        if result.returncode != 0:
            complaint = result.stderr.decode(errors="replace").strip()[-500:]
            raise RuntimeError(f"srcml exited with status {result.returncode}: {complaint}")
        return result.stdout.decode()

    number = re.search(r"\d+(\.\d+)+", call("--version"))
    version = f"srcml {number[0] if number else 'of unknown version'} (the program)"
    # With no file named it reads standard input, where an empty text would be no input.
    return version, lambda text: call(f"--language={language}", *ENCODINGS, text=text) if text else "<unit/>"


def wheel_route(language: str) -> Route:
    import srcml_caller

    code_language = getattr(srcml_caller.CodeLanguage, language)

    def to_markup(text: str) -> str:
        markup: str | None = srcml_caller.to_srcml(text, code_language, include_positions=False)
        if markup is None:
            raise RuntimeError("srcML gave no XML")
        return markup

    pin = Path(__file__).with_name("requirements.txt").read_text("utf-8")
    return f"{pin.strip().replace('==', ' ')} (the wheel)", to_markup
