"""Numbers the words of the training holdout."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ._dataset import Dataset
from ._errors import TreemillError
from ._nodes import nodes_of, split_token, splitter_for
from ._samples import Samples
from ._storages.paths import PathReader, split_contexts

PAD, UNKNOWN, START, END = range(4)
_SPECIAL_WORDS = ("<PAD>", "<UNKNOWN>", "<START>", "<END>")
NO_CLASS = -100
"""The class of a label that training lacks. PyTorch's losses pass over it, and no prediction equals it."""

_FILE_VERSION = 1
_PATHS_REMEMBERED = 200_000


class Vocabulary:
    """Ids 0 to 3 are PAD, UNKNOWN, START and END, and the words follow. Its length is the size of an embedding."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = [*_SPECIAL_WORDS, *words]
        # A token that is spelled `<PAD>` is an ordinary word.
        self._ids = {word: number for number, word in enumerate(self.words) if number > END}

    def __len__(self) -> int:
        return len(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.words == other.words

    def __repr__(self) -> str:
        return f"<vocabulary of {len(self):,} words>"

    def encode(self, words: Iterable[str]) -> list[int]:
        ids = self._ids
        return [ids.get(word, UNKNOWN) for word in words]

    def decode(self, ids: Iterable[int]) -> list[str]:
        """The words up to END, without PAD and START."""
        words = []
        for number in map(int, ids):
            if number == END:
                break
            if number not in (PAD, START):
                words.append(self.words[number])
        return words


@dataclass(frozen=True, repr=False)
class Vocabularies:
    form: str
    """What the samples held, such as trees."""
    subtokens: Vocabulary
    types: Vocabulary
    label_subtokens: Vocabulary
    classes: list[str]
    """The whole labels: numbers by value, and then the others in alphabetical order."""
    edge_kinds: list[str]

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes them as JSON. A model's weights mean nothing without them."""
        fields = {
            name: value.words[END + 1 :] if isinstance(value, Vocabulary) else value
            for name, value in vars(self).items()
        }
        Path(file).write_text(json.dumps({"formatVersion": _FILE_VERSION, **fields}), encoding="utf-8")

    @staticmethod
    def load(file: str | os.PathLike[str]) -> "Vocabularies":
        try:
            saved = json.loads(Path(file).read_bytes())
            if saved["formatVersion"] > _FILE_VERSION:
                raise TreemillError(f"{file} was saved by a newer treemill. Upgrade treemill.")
            words = [Vocabulary(saved[name]) for name in ("subtokens", "types", "label_subtokens")]
            return Vocabularies(saved["form"], words[0], words[1], words[2], saved["classes"], saved["edge_kinds"])
        except (ValueError, LookupError, TypeError) as error:
            raise TreemillError(f"{file} is not a whole file from Vocabularies.save.") from error


def build_vocabularies(
    source: Dataset | Samples,
    *,
    min_count: int = 2,
    subtoken_limit: int | None = 50_000,
    label_subtoken_limit: int | None = 20_000,
    class_limit: int | None = 50_000,
) -> Vocabularies:
    """Counts the words of a dataset's `train`, or of its `data` if it is not split, or of a slice of either.

    A subtoken must be in `min_count` samples. So some are unknown in training too, and a model learns what to do then.
    """
    samples = _training_samples(source)
    form = samples._reader.form
    split = splitter_for(form)
    subtokens, labels = Counter[str](), Counter[str]()
    types: set[str] = set()
    edge_kinds: dict[str, None] = {}
    for label, own_tokens, own_types, own_kinds in _words_of(samples):
        labels[label] += 1
        subtokens.update({word for token in own_tokens for word in split(token)})
        types.update(own_types)
        edge_kinds.update(dict.fromkeys(own_kinds))
    label_subtokens = Counter[str]()
    for label, count in labels.items():
        label_subtokens.update(dict.fromkeys(split_token(label), count))
    return Vocabularies(
        form,
        Vocabulary(_commonest(subtokens, min_count, subtoken_limit)),
        Vocabulary(sorted(types)),
        Vocabulary(_commonest(label_subtokens, min_count, label_subtoken_limit)),
        sorted(_commonest(labels, 1, class_limit), key=_class_order),
        list(edge_kinds),
    )


def _training_samples(source: Dataset | Samples) -> Samples:
    if isinstance(source, Dataset):
        return _training_samples(source.get("train", source.get("data", next(iter(source.values())))))
    if source.holdout not in ("train", "data"):
        raise TreemillError(
            f"Vocabularies must come from training samples, and these are of {source.holdout}. "
            "Give every holdout the vocabularies of train."
        )
    if not source:
        raise TreemillError(f"There are no samples of {source.holdout} to build vocabularies from.")
    return source


def _words_of(samples: Samples) -> Iterator[tuple[str, Iterable[str], Iterable[str], Iterable[str]]]:
    """Each sample's label, distinct tokens, node types and kinds of edge. It may leave out types that it has given."""
    reader = samples._reader
    seen_paths: set[bytes] = set()
    with samples._blaming_files():
        for record in samples._select(reader.records):
            if isinstance(reader, PathReader):
                # Spelling out every context would take ten times as long.
                label, starts, paths, ends = split_contexts(record)
                new_paths = set(paths) - seen_paths
                if len(seen_paths) > _PATHS_REMEMBERED:
                    seen_paths.clear()
                seen_paths |= new_paths
                types = {step for path in new_paths for step in reader.path(path)}
                yield label, [reader.token(token) for token in {*starts, *ends}], types, ()
            elif "tokens" in (sample := reader.decode(record)):
                yield sample["label"], set(sample["tokens"]), (), ()
            else:
                nodes = nodes_of(sample)
                yield sample["label"], set(nodes.tokens), nodes.types, nodes.edges


def _commonest(counts: Counter[str], min_count: int, limit: int | None) -> Sequence[str]:
    # Ties go by spelling, since the order of a set differs from one process to the next.
    frequent = (word for word, count in counts.items() if count >= min_count)
    return sorted(frequent, key=lambda word: (-counts[word], word))[:limit]


def _class_order(label: str) -> tuple[float, str]:
    return float(label) if re.fullmatch(r"-?\d+(\.\d+)?", label) else float("inf"), label
