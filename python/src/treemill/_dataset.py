import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from ._manifest import Manifest, check_content, check_size, read_manifest
from ._names import choose, choose_language
from ._samples import Samples
from ._stored_file import Part


class Dataset(Mapping[str, Samples]):
    """One storage and language of a dataset: a mapping from holdout to samples."""

    def __init__(self, folder: str, storage: str | None, language: str | None) -> None:
        self.folder = folder
        self.manifest: Manifest = read_manifest(folder)
        # Absolute, since a notebook or a launcher may change folder before the samples are read.
        self._root = Path(folder).absolute()
        checksums = self.manifest["checksums"]
        for name, checksum in checksums.items():
            check_size(folder, self._root, name, checksum)

        storages = {entry["config"]["name"]: entry for entry in self.manifest["storages"]}
        self.storage = choose(folder, "storage", storage, list(storages))
        self.language = choose_language(folder, language, self.manifest["holdouts"])
        entry = storages[self.storage]
        language_folder = Path(entry["folder"], self.language).as_posix()
        self._holdouts = {
            holdout: Samples(Part(folder, self._root, checksums, entry["config"], language_folder, holdout, length))
            for holdout, length in self.manifest["holdouts"][self.language].items()
        }

    def __getitem__(self, holdout: str) -> Samples:
        if holdout not in self._holdouts:
            raise KeyError(f'{self.folder} has no holdout "{holdout}". It has: {", ".join(self)}.')
        return self._holdouts[holdout]

    def __iter__(self) -> Iterator[str]:
        return iter(self._holdouts)

    def __len__(self) -> int:
        return len(self._holdouts)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(samples):,} in {holdout}" for holdout, samples in self.items())
        return f"<{self.storage} of {self.language} in {self.folder}: {sizes}>"

    def skipped(self) -> Iterator[dict[str, str]]:
        """The files and samples that could not be mined, with the reasons."""
        with (self._root / "skipped.jsonl").open("rb") as lines:
            yield from map(json.loads, lines)

    def verify(self) -> None:
        """Reads every file, and raises a TreemillError if one is not what the manifest says."""
        for name, checksum in self.manifest["checksums"].items():
            check_size(self.folder, self._root, name, checksum)
            check_content(self.folder, self._root, name, checksum)


def open_dataset(folder: str | os.PathLike[str], *, storage: str | None = None, language: str | None = None) -> Dataset:
    """Opens a dataset, and reads only its manifest. Name `storage` and `language` where it has more than one.

    Raises a TreemillError if it is unfinished, of a newer format, or has a file that is missing or of the wrong size.
    """
    return Dataset(os.path.expanduser(folder), storage, language)  # noqa: PTH111
