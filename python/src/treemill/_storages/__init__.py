"""A reader for each built-in storage. Each mirrors the decoder in src/dataset/storages."""

from collections.abc import Callable

from .._errors import TreemillError
from .._stored_file import Part
from .json_lines import Graphs, JsonTrees, Tokens
from .parquet import ParquetGraphs, ParquetTrees
from .paths import Code2Seq, Code2Vec
from .reader import AnyReader
from .trees import CsvTrees, DotTrees

READERS: dict[str, Callable[[Part], AnyReader]] = {
    "code2seq": Code2Seq,
    "code2vec": Code2Vec,
    "json AST": JsonTrees,
    "csv AST": CsvTrees,
    "dot AST": DotTrees,
    "tokens": Tokens,
    "parquet": ParquetTrees,
    "graph": Graphs,
    "parquet graph": ParquetGraphs,
}


def open_storage(part: Part) -> AnyReader:
    name = part.options["name"]
    if name not in READERS:
        raise TreemillError(f'treemill has no reader for "{name}", which is a plugin\'s storage.')
    return READERS[name](part)
