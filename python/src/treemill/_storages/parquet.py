from typing import cast

from .._extras import require
from .._manifest import Json
from .._sample import Node, Sample
from .._stored_file import Part
from .json_lines import graph_form, graph_sample
from .reader import STATEMENT_GRAPHS, TREES, Reader, Records

# A sample has these as they are stored. Formats before 4 have only the first two.
PLAIN_COLUMNS = ["label", "writtenLabel", "code", "starts", "ends", "fields"]
TREE_COLUMNS = [*PLAIN_COLUMNS, "types", "tokens", "parents", "ranges"]


def _open_rows(part: Part, name: str, columns: list[str] | None = None) -> Records[Json]:
    require("parquet", "pyarrow", needed_by=f'The storage "{part.options["name"]}"')
    from .parquet_rows import ParquetRows

    return ParquetRows(part.file(name), columns)


class ParquetTrees(Reader[Json]):
    def __init__(self, part: Part) -> None:
        super().__init__(part, TREES, _open_rows(part, "samples.parquet", TREE_COLUMNS))

    def decode(self, record: Json) -> Sample:
        nodes: list[Node] = [
            {"token": token, "typeLabel": node_type, "children": []}
            for token, node_type in zip(record["tokens"], record["types"], strict=True)
        ]
        for child, parent in enumerate(record["parents"][1:], start=1):
            nodes[parent]["children"].append(child)
        for node, where in zip(nodes, record.get("ranges", ()), strict=False):
            node["range"] = where
        return cast(Sample, {**{name: record[name] for name in PLAIN_COLUMNS if name in record}, "ast": nodes})


class ParquetGraphs(Reader[Json]):
    def __init__(self, part: Part) -> None:
        super().__init__(part, graph_form(part), _open_rows(part, "graphs.parquet"))

    def decode(self, record: Json) -> Sample:
        row = {key: value for key, value in record.items() if value or key not in ("hasSyntaxError", "unknownForms")}
        return graph_sample({**row, "level": "statement"} if self.form == STATEMENT_GRAPHS else row)
