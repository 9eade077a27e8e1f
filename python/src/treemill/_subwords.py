"""Lays a tree on the output of a subword tokenizer."""

from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

from ._errors import TreemillError
from ._sample import Sample

if TYPE_CHECKING:
    from tokenizers import Encoding
    from transformers import BatchEncoding


def node_subwords(
    sample: Sample, encoding: "BatchEncoding | Encoding", *, sequence: int = 0, offset: int = 0
) -> list[range]:
    """For each node of `sample["ast"]`, the positions in `input_ids` of the subwords that overlap its text.

    `encoding` is a fast tokenizer's output for `sample["code"]`: `tokenizer(code)`, or `tokenizer(codes)[i]`.
    `sequence` is 1 if the code was the second of a pair, and `offset` is the length of any text put before it.
    A node that truncation cut off has an empty range.
    """
    if "starts" not in sample:
        raise TreemillError(
            "This sample does not have both a tree and its code. Mine the dataset again with --storage parquet."
        )
    single = _single_encoding(encoding)
    positions = [position for position, owner in enumerate(single.sequence_ids) if owner == sequence]
    if sequence >= single.n_sequences:
        raise TreemillError(f"The encoding has no sequence {sequence}.")
    first = positions[0] if positions else 0
    spans = single.offsets[first : first + len(positions)]
    starts, ends = [start - offset for start, _ in spans], [end - offset for _, end in spans]
    ranges = []
    for start, end in zip(sample["starts"], sample["ends"], strict=True):
        low = bisect_right(ends, start)
        high = bisect_left(starts, end) if start < end else low
        ranges.append(range(first + low, first + max(low, high)))
    return ranges


def _single_encoding(encoding: "BatchEncoding | Encoding") -> "Encoding":
    encodings: list[Encoding] | None = getattr(encoding, "encodings", [encoding])
    if not encodings or not hasattr(encodings[0], "offsets"):
        raise TreemillError("This is not the output of a fast tokenizer, and only that says where each subword is.")
    if len(encodings) > 1:
        raise TreemillError(f"This is a batch of {len(encodings)} encodings. Give one of them, as in batch[0].")
    return encodings[0]
