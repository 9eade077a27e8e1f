import copy
import json
import operator
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import SupportsIndex, TypeVar, overload

from ._line_file import LineFile
from ._sample import Sample
from ._storages import open_storage
from ._storages.reader import Records
from ._stored_file import Part

Record = TypeVar("Record")


class Samples(Sequence[Sample]):
    """A holdout's samples, or a slice of them. They stay on disk, and each read gives a new dict.

    Iterating streams the files. The first access by position reads them once, to find where each sample starts.
    """

    def __init__(self, part: Part) -> None:
        self.holdout = part.holdout
        self.positions = range(part.length)
        """Where each of these samples is in the whole holdout."""
        self._part = part
        self._reader = open_storage(part)
        self._metadata = LineFile(part.file("metadata.jsonl"))

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> "Samples": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Sample | Samples":
        if isinstance(index, slice):
            view = copy.copy(self)
            view.positions = self.positions[index]
            return view
        position = self._position(index)
        sample = self._reader.decode(self._reader.records[position])
        sample["metadata"] = json.loads(self._metadata[position])
        return sample

    def __iter__(self) -> Iterator[Sample]:
        with self._blaming_files():
            for record, metadata in zip(self._select(self._reader.records), self._select(self._metadata), strict=True):
                sample = self._reader.decode(record)
                sample["metadata"] = json.loads(metadata)
                yield sample

    def __repr__(self) -> str:
        return f"<{len(self):,} samples of {self._part.options['name']} in {self._part.dataset}, {self.holdout}>"

    def prepare(self) -> None:
        """Does now what access by position needs, so that workers that start later do not each repeat it."""
        self._reader.records.prepare()
        self._metadata.prepare()

    @contextmanager
    def _blaming_files(self) -> Iterator[None]:
        """A stream meets a damaged line before it can test the checksum."""
        try:
            yield
        except (ValueError, LookupError):
            self._reader.records.file.verify()
            self._metadata.file.verify()
            raise

    def _position(self, index: SupportsIndex) -> int:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no sample {index} among {len(self):,}.")
        return self.positions[index]

    def _select(self, records: Records[Record]) -> Iterable[Record]:
        if len(self) == self._part.length and self.positions.step == 1:
            return records
        if self.positions.start == 0 and self.positions.step == 1:
            return islice(records, len(self))
        return map(records.__getitem__, self.positions)
