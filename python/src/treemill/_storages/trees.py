"""The storages `csv AST` and `dot AST`."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import unquote

from .._line_file import LineFile
from .._manifest import check_content, expand_series
from .._sample import Node, Sample
from .._stored_file import Part
from .reader import TREES, Reader


class CsvTrees(Reader[bytes]):
    def __init__(self, part: Part) -> None:
        super().__init__(part, TREES, LineFile(part.file("asts.csv"), has_header=True))

    def decode(self, record: bytes) -> Sample:
        label, tree = record.decode().split(",")
        nodes: list[Node] = []
        unclosed: list[Node] = []
        for token, node_type in re.findall(r"(\d+) (\d+)\{|\}", tree):
            if not token:
                unclosed.pop()
                continue
            if unclosed:
                unclosed[-1]["children"].append(len(nodes))
            nodes.append(
                {"token": self.tokens[int(token)], "typeLabel": self.node_types[int(node_type)], "children": []}
            )
            unclosed.append(nodes[-1])
        return {"label": label, "ast": nodes}


class DotTrees(Reader[bytes]):
    """A sample's rows in description.csv have its nodes, and its .dot file has the edges."""

    def __init__(self, part: Part) -> None:
        super().__init__(part, TREES, _Descriptions(part))

    def decode(self, record: bytes) -> Sample:
        rows = [row.split(",") for row in record.decode().split("\n")]
        nodes: list[Node] = [{"token": row[4], "typeLabel": unquote(row[5]), "children": []} for row in rows]
        dot_file, _, label, *_ = rows[0]
        drawing = (self.part.root / _drawings_folder(self.part) / dot_file).read_bytes()
        for parent, child in re.findall(rb"(?m)^  (\d+) -> (\d+);$", drawing):
            nodes[int(parent)]["children"].append(int(child))
        return {"label": label, "ast": nodes}


class _Descriptions(LineFile):
    """One holdout's share of description.csv, whose samples are numbered on through all holdouts."""

    def __init__(self, part: Part) -> None:
        super().__init__(part.language_file("description.csv"), has_header=True, begins_record=_is_root)
        folder = _drawings_folder(part)
        # One series, or none if the holdout is empty.
        self._part, self._series = part, [name for name in part.checksums if name.startswith(f"{folder}/ast_")]
        first_files = (next(expand_series(name)).removeprefix(f"{folder}/ast_") for name in self._series)
        self._first = min((int(file.removesuffix(".dot")) for file in first_files), default=0)

    def __iter__(self) -> Iterator[bytes]:
        return islice(super().__iter__(), self._first, self._first + self._part.length)

    def read(self, positions: Sequence[int]) -> list[bytes]:
        return super().read([self._first + position for position in positions])

    def prepare(self) -> None:
        super().prepare()
        for name in self._series:
            check_content(self._part.dataset, self._part.root, name, self._part.checksums[name])


def _drawings_folder(part: Part) -> str:
    return f"{part.language_folder}/{part.holdout}/asts"


def _is_root(row: bytes) -> bool:
    return row.split(b",", 4)[3:4] == [b"0"]
