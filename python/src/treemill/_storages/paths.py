"""A line of path contexts is a label, and then ` start,path,end` for each context."""

from abc import abstractmethod
from functools import cached_property
from urllib.parse import unquote

from .._line_file import LineFile
from .._sample import Context, Sample
from .._stored_file import Part
from .reader import CODE2SEQ, CODE2VEC, Reader


class PathReader(Reader[bytes]):
    def __init__(self, part: Part, form: str) -> None:
        self.lines = LineFile(part.file("path_contexts.c2s"))
        super().__init__(part, form, self.lines)

    @abstractmethod
    def token(self, stored: bytes) -> str: ...

    @abstractmethod
    def path(self, stored: bytes) -> list[str]: ...

    def decode(self, record: bytes) -> Sample:
        label, starts, paths, ends = split_contexts(record)
        contexts: list[Context] = [
            {"start": self.token(start), "path": self.path(path), "end": self.token(end)}
            for start, path, end in zip(starts, paths, ends, strict=True)
        ]
        return {"label": label, "contexts": contexts}


def split_contexts(line: bytes) -> tuple[str, list[bytes], list[bytes], list[bytes]]:
    """The label, and the contexts' starts, paths and ends as they are stored."""
    fields = line.replace(b" ", b",").split(b",")
    return fields[0].decode(), fields[1::3], fields[2::3], fields[3::3]


class Code2Seq(PathReader):
    def __init__(self, part: Part) -> None:
        super().__init__(part, CODE2SEQ)

    def token(self, stored: bytes) -> str:
        return stored.decode()

    def path(self, stored: bytes) -> list[str]:
        if not self.part.options["nodesToNumbers"]:
            return [unquote(step) for step in stored.decode().split("|")]
        return list(map(self.node_types.__getitem__, map(int, stored.split(b"|"))))


class Code2Vec(PathReader):
    def __init__(self, part: Part) -> None:
        super().__init__(part, CODE2VEC)

    @cached_property
    def _paths(self) -> list[str]:
        return self.read_table("paths.csv")

    def token(self, stored: bytes) -> str:
        return self.tokens[int(stored)]

    def path(self, stored: bytes) -> list[str]:
        return list(map(self.node_types.__getitem__, map(int, self._paths[int(stored)].split(" "))))
