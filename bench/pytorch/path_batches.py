"""Reads the code2seq storage into padded tensors."""

from collections import Counter
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor

from labels import Labels, encode_labels
from vocabulary import PADDING, SUBTOKENS_PER_TOKEN, Vocabularies, build_vocabularies, pad

FILE_NAME = "path_contexts.c2s"
CONTEXTS = 200
PATH_LENGTH = 9


@dataclass(frozen=True)
class PathBatch:
    """The tensors are [sample, context, subtoken or node]."""

    starts: Tensor
    paths: Tensor
    ends: Tensor
    labels: Labels


def read_vocabularies(lines: list[str], target_words: int) -> Vocabularies:
    tokens: Counter[str] = Counter()
    types: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    for line in lines:
        label, *fields = line.rstrip("\n").replace(",", " ").split(" ")
        labels[label] += 1
        if fields:
            tokens.update(fields[0::3] + fields[2::3])
            types.update("|".join(fields[1::3]).split("|"))
    return build_vocabularies(tokens, types, labels, target_words)


def make_batch(lines: list[str], vocabularies: Vocabularies, random: Random) -> PathBatch:
    starts = torch.full((len(lines), CONTEXTS, SUBTOKENS_PER_TOKEN), PADDING)
    ends = torch.full_like(starts, PADDING)
    paths = torch.full((len(lines), CONTEXTS, PATH_LENGTH), PADDING)
    labels = []
    for sample, line in enumerate(lines):
        label, *contexts = line.rstrip("\n").split(" ")
        labels.append(label)
        if not contexts:
            continue
        if len(contexts) > CONTEXTS:
            contexts = random.sample(contexts, CONTEXTS)
        triples = [context.split(",") for context in contexts]
        count = len(triples)
        starts[sample, :count] = torch.tensor([vocabularies.encode_token(start) for start, _, _ in triples])
        ends[sample, :count] = torch.tensor([vocabularies.encode_token(end) for _, _, end in triples])
        types = [vocabularies.types.encode(path.split("|")) for _, path, _ in triples]
        paths[sample, :count] = torch.tensor([pad(path, PATH_LENGTH) for path in types])
    return PathBatch(starts, paths, ends, encode_labels(labels, vocabularies.targets))
