"""Streams a dataset's files. Readers ask for a file by its plain name: only the manifest says if it is gzipped."""

import hashlib
import posixpath
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ._errors import TreemillError
from ._manifest import PACKED_SUFFIX, PIECE_BYTES, Checksum, Json, check_content, check_size, damaged

# A BGZF block is a gzip member whose header ends with the block's size less one.
BLOCK_HEADER_BYTES = 18
GZIP = 16 + zlib.MAX_WBITS


@dataclass(frozen=True)
class StoredFile:
    dataset: str
    root: Path
    name: str
    checksum: Checksum

    @property
    def path(self) -> Path:
        return self.root / self.name

    @property
    def is_packed(self) -> bool:
        return self.name.endswith(PACKED_SUFFIX)

    def changed(self) -> TreemillError:
        return damaged(self.dataset, f"{self.name} has changed")

    def check_size(self) -> None:
        check_size(self.dataset, self.root, self.name, self.checksum)

    def verify(self) -> None:
        self.check_size()
        check_content(self.dataset, self.root, self.name, self.checksum)

    def pieces(self) -> Iterator[tuple[int, bytes]]:
        """Each piece's size in the file, and its text. A packed file's are its blocks. The end tests the checksum."""
        self.check_size()
        digest, is_packed = hashlib.sha256(), self.is_packed
        with self.path.open("rb") as file:
            while stored := file.read(BLOCK_HEADER_BYTES if is_packed else PIECE_BYTES):
                if is_packed:
                    stored += file.read(max(0, int.from_bytes(stored[-2:], "little") + 1 - BLOCK_HEADER_BYTES))
                digest.update(stored)
                yield len(stored), self._unpack(stored) if is_packed else stored
        if digest.hexdigest() != self.checksum["sha256"]:
            raise self.changed()

    def lines(self) -> Iterator[bytes]:
        return split_lines(text for _, text in self.pieces())

    def _unpack(self, block: bytes) -> bytes:
        try:
            return zlib.decompress(block, GZIP)
        except zlib.error:
            raise self.changed() from None


def split_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Every line of a dataset ends in LF, which is left off."""
    begun: list[bytes] = []
    for piece in pieces:
        start = 0
        # `find` is several times as fast as `split` on long lines.
        while (end := piece.find(b"\n", start)) >= 0:
            yield b"".join([*begun, piece[start:end]])
            begun, start = [], end + 1
        begun.append(piece[start:])


@dataclass(frozen=True)
class Part:
    """One holdout of one language of one storage."""

    dataset: str
    """The folder as the user named it, for messages."""
    root: Path
    checksums: dict[str, Checksum]
    options: Json
    """The storage's name and options."""
    language_folder: str
    holdout: str
    length: int

    def file(self, name: str) -> StoredFile:
        return self.language_file(f"{self.holdout}/{name}")

    def language_file(self, name: str) -> StoredFile:
        name = posixpath.normpath(posixpath.join(self.language_folder, name))
        for stored in (name, name + PACKED_SUFFIX):
            if stored in self.checksums:
                return StoredFile(self.dataset, self.root, stored, self.checksums[stored])
        raise damaged(self.dataset, f"{name} is missing")
