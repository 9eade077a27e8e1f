"""Reads a manifest, and checks the files that it lists. A test holds the messages to those of src/dataset."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypedDict, cast

from ._errors import TreemillError

FORMAT_VERSION = 4
MANIFEST_FILE = "manifest.json"
PACKED_SUFFIX = ".gz"
PIECE_BYTES = 1 << 20

# JSON whose keys depend on the config.
Json = dict[str, Any]


class Checksum(TypedDict):
    bytes: int
    sha256: str


class StorageEntry(TypedDict):
    config: Json
    folder: str


class _ManifestKeys(TypedDict):
    formatVersion: int
    versions: Json
    config: Json
    unit: str
    storages: list[StorageEntry]
    holdouts: dict[str, dict[str, int]]
    counts: Json
    reproducible: bool
    warnings: list[str]
    checksums: dict[str, Checksum]


class Manifest(_ManifestKeys, total=False):
    quality: dict[str, int]
    labels: list[Json]
    split: Json
    input: Json


def damaged(folder: str, problem: str) -> TreemillError:
    return TreemillError(f"The dataset {folder} is damaged: {problem}. Copy or mine it again.")


def read_manifest(folder: str) -> Manifest:
    path = Path(os.path.normpath(Path(folder, MANIFEST_FILE)))
    if not path.exists():
        if Path(folder, "treemill-unfinished").exists():
            raise TreemillError(f"{folder} holds a run that did not finish. Run it again with --resume.")
        above = os.path.normpath(Path(folder, "..", MANIFEST_FILE))
        advice = " Give the folder above it." if Path(above).exists() else ""
        raise TreemillError(f"{folder} is not a treemill dataset: it has no {MANIFEST_FILE}.{advice}")
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise TreemillError(f"{path} cannot be read: {error}.") from None
    match manifest:
        case {"versions": {"treemill": str()}, "formatVersion": int(version)} if version > FORMAT_VERSION:
            raise TreemillError(
                f"{folder} has format version {version}, and this treemill reads up to {FORMAT_VERSION}. "
                "Upgrade treemill."
            )
        case {"versions": {"treemill": str()}, "formatVersion": int(version)} if version > 0:
            return cast(Manifest, manifest)
    raise TreemillError(f"{path} was not written by treemill.")


def expand_series(name: str) -> Iterator[str]:
    """The files that a key of `checksums` stands for: `ast_{0..9}.dot` is ten."""
    series = re.fullmatch(r"(.*)\{(\d+)\.\.(\d+)\}(.*)", name)
    if not series:
        return iter([name])
    before, first, last, after = series.groups()
    return (f"{before}{number}{after}" for number in range(int(first), int(last) + 1))


def check_size(folder: str, root: Path, name: str, checksum: Checksum) -> None:
    """`folder` is the dataset as the user named it, and `root` is where it is."""
    found = 0
    for file in expand_series(name):
        try:
            found += (root / file).stat().st_size
        except FileNotFoundError:
            raise _missing_file(folder, root, file) from None
    if found != checksum["bytes"]:
        raise damaged(folder, f"{name} has {found:,} bytes, not {checksum['bytes']:,}")


def check_content(folder: str, root: Path, name: str, checksum: Checksum) -> None:
    digest = hashlib.sha256()
    for file in expand_series(name):
        with (root / file).open("rb") as stored:
            while piece := stored.read(PIECE_BYTES):
                digest.update(piece)
    if digest.hexdigest() != checksum["sha256"]:
        raise damaged(folder, f"{name} has changed")


def _missing_file(folder: str, root: Path, file: str) -> TreemillError:
    was_packed = file.endswith(PACKED_SUFFIX)
    if not (root / (file.removesuffix(PACKED_SUFFIX) if was_packed else file + PACKED_SUFFIX)).exists():
        return damaged(folder, f"{file} is missing")
    if was_packed:
        return TreemillError(
            f"{file} in the dataset {folder} has been unpacked. treemill reads only the .gz file that it wrote, "
            "which gzip cannot make again. Copy that file back, or mine into a new folder."
        )
    return TreemillError(
        f"{file} in the dataset {folder} has been compressed since it was mined. "
        "Run gunzip on it, or mine into a new folder with --gzip."
    )
