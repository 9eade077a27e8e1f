"""Ids for the words of the training holdout."""

from collections import Counter
from dataclasses import dataclass

PADDING, UNKNOWN, START, END = range(4)
RESERVED_IDS = 4
NO_TOKEN = "<E>"
MAX_SUBTOKENS = 190_000
SUBTOKENS_PER_TOKEN = 5


class Vocabulary:
    def __init__(self, counts: Counter[str], limit: int | None = None) -> None:
        self.ids = {word: index for index, (word, _) in enumerate(counts.most_common(limit), RESERVED_IDS)}

    def __len__(self) -> int:
        return len(self.ids) + RESERVED_IDS

    def encode(self, words: list[str]) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words]


@dataclass(frozen=True)
class Vocabularies:
    subtokens: Vocabulary
    types: Vocabulary
    targets: Vocabulary

    def encode_token(self, token: str) -> list[int]:
        return pad(self.subtokens.encode(split(token)), SUBTOKENS_PER_TOKEN)


def build_vocabularies(
    tokens: Counter[str], types: Counter[str], labels: Counter[str], target_words: int
) -> Vocabularies:
    return Vocabularies(
        subtokens=Vocabulary(count_subtokens(tokens), MAX_SUBTOKENS),
        types=Vocabulary(types),
        targets=Vocabulary(count_subtokens(labels), target_words),
    )


def count_subtokens(tokens: Counter[str]) -> Counter[str]:
    subtokens: Counter[str] = Counter()
    for token, count in tokens.items():
        for subtoken in split(token):
            subtokens[subtoken] += count
    return subtokens


def split(token: str) -> list[str]:
    return [] if token == NO_TOKEN else token.split("|")


def pad(ids: list[int], length: int) -> list[int]:
    """Cuts or pads to the length."""
    return ids[:length] + [PADDING] * (length - len(ids))
