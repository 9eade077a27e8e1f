"""Reads a text file's records in any order. Only the offsets of its records and gzip blocks are kept in memory.

No file stays open between reads, so threads and forked or spawned workers can share a reader.
"""

import os
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from ._stored_file import GZIP, StoredFile, split_lines


@dataclass(frozen=True)
class _Index:
    """Each array has where its items start, and then where the last one ends."""

    records: "array[int]"
    pieces_in_file: "array[int]"
    pieces_in_text: "array[int]"
    stamp: tuple[int, int]


class LineFile:
    """A record is a line. With `begins_record`, it is the lines from one that passes that test up to the next."""

    def __init__(
        self, file: StoredFile, *, has_header: bool = False, begins_record: Callable[[bytes], bool] | None = None
    ) -> None:
        self.file = file
        self._path, self._is_packed = str(file.path), file.is_packed
        self._header_lines = int(has_header)
        self._begins_record = begins_record
        self._index: _Index | None = None

    def __iter__(self) -> Iterator[bytes]:
        lines = islice(self.file.lines(), self._header_lines, None)
        if not self._begins_record:
            yield from lines
            return
        record: list[bytes] = []
        for line in lines:
            if record and self._begins_record(line):
                yield b"\n".join(record)
                record = []
            record.append(line)
        if record:
            yield b"\n".join(record)

    def __getitem__(self, position: int) -> bytes:
        return self.read([position])[0]

    def read(self, positions: Sequence[int]) -> list[bytes]:
        index = self._index or self._scan()
        with open(self._path, "rb", buffering=0) as file:  # noqa: PTH123
            if _stamp(os.fstat(file.fileno())) != index.stamp:
                # The scan refuses another file, on which the offsets would be wrong, but not one that was only touched.
                index = self._scan()
            spans = [(index.records[position], index.records[position + 1] - 1) for position in positions]
            return [_read_blocks(file, index, *span) if self._is_packed else _read(file, *span) for span in spans]

    def prepare(self) -> None:
        if not self._index:
            self._scan()

    def _scan(self) -> _Index:
        records, in_file, in_text = array("q"), array("q", [0]), array("q", [0])

        def texts() -> Iterator[bytes]:
            for size, text in self.file.pieces():
                in_file.append(in_file[-1] + size)
                in_text.append(in_text[-1] + len(text))
                yield text

        stamp, offset = _stamp(self.file.path.stat()), 0
        for number, line in enumerate(split_lines(texts())):
            if number >= self._header_lines and (not self._begins_record or self._begins_record(line)):
                records.append(offset)
            offset += len(line) + 1
        records.append(offset)
        self._index = _Index(records, in_file, in_text, stamp)
        return self._index


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def _read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)


def _read_blocks(file: BinaryIO, index: _Index, start: int, end: int) -> bytes:
    texts = []
    block = bisect_right(index.pieces_in_text, start) - 1
    while (offset := index.pieces_in_text[block]) < end:
        packed = _read(file, index.pieces_in_file[block], index.pieces_in_file[block + 1])
        # Stopping at the record's end skips the block's CRC, which the scan has tested.
        texts.append(zlib.decompressobj(GZIP).decompress(packed, end - offset)[max(0, start - offset) :])
        block += 1
    return b"".join(texts)
