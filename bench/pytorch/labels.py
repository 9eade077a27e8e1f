"""Labels as the decoder takes them."""

from dataclasses import dataclass

import torch
from torch import Tensor

from vocabulary import END, START, Vocabulary, pad, split

SUBTOKENS_PER_LABEL = 6


@dataclass(frozen=True)
class Labels:
    """Both are [sample, position], padded to the batch's longest label."""

    inputs: Tensor
    targets: Tensor


def encode_labels(labels: list[str], vocabulary: Vocabulary) -> Labels:
    rows = [vocabulary.encode(split(label)[:SUBTOKENS_PER_LABEL]) for label in labels]
    length = max(len(row) for row in rows) + 1
    return Labels(
        inputs=torch.tensor([pad([START, *row], length) for row in rows]),
        targets=torch.tensor([pad([*row, END], length) for row in rows]),
    )
