"""Reads a Parquet file's rows in any order.

Parquet decodes a whole row group to give one row, so a shuffled epoch would decode the file thousands of times. For
that, the rows are copied once, a few to a block, into a temporary file. The file has no name, so no crash leaves it.
"""

import mmap
import tempfile
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

import pyarrow as pa
import pyarrow.parquet as pq

from .._manifest import Json
from .._stored_file import StoredFile

BLOCK_ROWS = 8
CODEC = "lz4"


class ParquetRows:
    def __init__(self, file: StoredFile, columns: list[str] | None) -> None:
        """Those of `columns` that the file lacks are left out. None stands for all."""
        self.file, self._columns = file, columns
        self._group_starts: list[int] = []
        self._last_group: tuple[int, pa.Table] | None = None
        self._groups_read = 0
        self._copy: _Copy | None = None

    def __reduce__(self) -> tuple[type["ParquetRows"], tuple[StoredFile, list[str] | None]]:
        # A forked worker shares the copy. A spawned one cannot, and makes its own.
        return ParquetRows, (self.file, self._columns)

    def __iter__(self) -> Iterator[Json]:
        for block in self._blocks():
            yield from block.to_pylist()
        self.file.verify()

    def __getitem__(self, position: int) -> Json:
        # Copying costs about as much as reading every group once, so it pays after that many reads.
        if self._groups_read > len(self._group_starts):
            self.prepare()
        rows = self._copy.rows_from(position) if self._copy else self._rows_from(position)
        row: Json = rows.slice(0, 1).to_pylist()[0]
        return row

    def prepare(self) -> None:
        if not self._copy:
            self.file.verify()
            self._copy, self._last_group = _Copy(self._blocks()), None

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        self.file.check_size()
        try:
            with pq.ParquetFile(self.file.path) as file:
                yield file
        except (OSError, pa.ArrowException):
            self.file.verify()
            raise

    def _read_group(self, file: pq.ParquetFile, group: int) -> pa.Table:
        columns = self._columns and [name for name in self._columns if name in file.schema_arrow.names]
        return file.read_row_group(group, columns, use_threads=False)

    def _blocks(self) -> Iterator[pa.RecordBatch]:
        with self._open() as file:
            for group in range(file.num_row_groups):
                yield from self._read_group(file, group).to_batches(BLOCK_ROWS)

    def _rows_from(self, position: int) -> pa.Table:
        if not self._group_starts:
            self.file.verify()
            with self._open() as file:
                sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
            self._group_starts = [0, *accumulate(sizes)]
        group = bisect_right(self._group_starts, position) - 1
        last = self._last_group
        if not last or last[0] != group:
            with self._open() as file:
                last = self._last_group = group, self._read_group(file, group)
            self._groups_read += 1
        return last[1].slice(position - self._group_starts[group])


class _Copy:
    def __init__(self, blocks: Iterator[pa.RecordBatch]) -> None:
        self._first_rows, self._offsets, self._sizes = array("q", [0]), array("q", [0]), array("q")
        with tempfile.TemporaryFile() as file:
            for block in blocks:
                self._schema, message = block.schema, block.serialize()
                self._first_rows.append(self._first_rows[-1] + block.num_rows)
                self._offsets.append(self._offsets[-1] + file.write(pa.compress(message, CODEC)))
                self._sizes.append(message.size)
            file.flush()
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if self._sizes else b""

    def rows_from(self, position: int) -> pa.RecordBatch:
        block = bisect_right(self._first_rows, position) - 1
        message = pa.decompress(self._bytes[self._offsets[block] : self._offsets[block + 1]], self._sizes[block], CODEC)
        return pa.ipc.read_record_batch(message, self._schema).slice(position - self._first_rows[block])
