"""Says how to install an optional library. The command has a path, since no index has this package."""

import json
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ._errors import MissingExtraError


def require(extra: str, *modules: str, needed_by: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if not missing:
        return
    source = _source_folder()
    command = f'pip install "{source or "./python"}[{extra}]"'
    where = "Run" if source else "In a clone of treemill, run"
    raise MissingExtraError(f"{needed_by} needs {' and '.join(missing)}. {where}: {command}", name=missing[0])


def _source_folder() -> Path | None:
    """The folder that pip installed this package from, if it is still there."""
    for installed in metadata.distributions(name="treemill"):
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        if "dir_info" in origin:
            folder = Path(url2pathname(urlsplit(origin["url"]).path))
            if (folder / "pyproject.toml").exists():
                return folder
    return None
