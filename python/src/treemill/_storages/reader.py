from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar
from urllib.parse import unquote

from .._sample import Sample
from .._stored_file import Part, StoredFile

Record = TypeVar("Record")
Record_co = TypeVar("Record_co", covariant=True)

# What a storage's samples hold. Vocabularies fit only samples of the form that they were built from.
CODE2SEQ, CODE2VEC = "code2seq's path contexts", "code2vec's path contexts"
TREES, GRAPHS, STATEMENT_GRAPHS, TOKENS = "trees", "graphs", "graphs of statements", "tokens"


class Records(Protocol[Record_co]):
    """A holdout's samples as they are stored, such as lines or rows."""

    file: StoredFile

    def __iter__(self) -> Iterator[Record_co]: ...
    def __getitem__(self, position: int) -> Record_co: ...
    def prepare(self) -> None:
        """Does the work that reading by position needs, which is otherwise done on demand."""


class Reader(ABC, Generic[Record]):
    def __init__(self, part: Part, form: str, records: Records[Record]) -> None:
        self.part, self.form, self.records = part, form, records

    @abstractmethod
    def decode(self, record: Record) -> Sample:
        """The sample without its metadata."""

    @cached_property
    def tokens(self) -> list[str]:
        return self.read_table("tokens.csv")

    @cached_property
    def node_types(self) -> list[str]:
        return [unquote(name) for name in self.read_table("node_types.csv")]

    def read_table(self, name: str) -> list[str]:
        """The entries of a vocabulary file, indexed by id. Its rows are in the order of their ids, from 1."""
        rows = islice(self.part.language_file(name).lines(), 1, None)
        return ["", *(row.partition(b",")[2].decode() for row in rows)]


# Callers pass a reader its own records, and so need not know their type.
AnyReader = Reader[Any]
