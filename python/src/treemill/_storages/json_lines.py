import json
from typing import cast

from .._line_file import LineFile
from .._manifest import Json
from .._sample import Graph, Sample
from .._stored_file import Part
from .reader import GRAPHS, STATEMENT_GRAPHS, TOKENS, TREES, Reader


class _WholeSamples(Reader[bytes]):
    def decode(self, record: bytes) -> Sample:
        sample = json.loads(record)
        # It comes with the metadata, as under every storage.
        sample.pop("id", None)
        return cast(Sample, sample)


class JsonTrees(_WholeSamples):
    def __init__(self, part: Part) -> None:
        super().__init__(part, TREES, LineFile(part.file("asts.jsonl")))


class Tokens(_WholeSamples):
    def __init__(self, part: Part) -> None:
        super().__init__(part, TOKENS, LineFile(part.file("tokens.jsonl")))


class Graphs(Reader[bytes]):
    def __init__(self, part: Part) -> None:
        super().__init__(part, graph_form(part), LineFile(part.file("graphs.jsonl")))

    def decode(self, record: bytes) -> Sample:
        return graph_sample(json.loads(record))


def graph_form(part: Part) -> str:
    return STATEMENT_GRAPHS if part.options["level"] == "statement" else GRAPHS


def graph_sample(row: Json) -> Sample:
    graph = {key: value for key, value in row.items() if key not in ("id", "label")}
    return {"label": row["label"], "graph": cast(Graph, graph)}
