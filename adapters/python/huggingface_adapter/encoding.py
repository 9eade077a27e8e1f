"""Turns texts into token ids. Training, validation and prediction all do it here, so they cannot differ."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Union

from huggingface_adapter.loading import RefusalError, Untyped, is_decoder

# A text, or a pair of them.
Input = Union[str, list[str]]

# UniXcoder is told by this token whether it encodes or decodes.
ENCODER_MODE = "<encoder-only>"


@dataclass(frozen=True)
class Settings:
    """A fine-tuned model keeps these in its config.json, under `treemill`."""

    task: str | None = None
    prefix: str = ""
    # Between a decoder's input and its answer.
    separator: str = ""
    max_input_tokens: int = 512
    max_label_tokens: int = 128
    # Which part of a long input is read. By default the start, but the end of a prompt that a decoder continues.
    keep: str | None = None
    pooling: str = "mean"
    is_tuned: bool = False


class Encoded(NamedTuple):
    ids: list[int]
    is_cut: bool
    # Of a pair: where the ids of the second text begin.
    second: int | None = None


@dataclass
class Frame:
    """The special tokens around one text, or around and between two."""

    head: list[int]
    tail: list[int]
    middle: list[int] = field(default_factory=list)


class Encoder:
    def __init__(self, tokenizer: Untyped, config: Untyped, settings: Settings) -> None:
        self.tokenizer = tokenizer
        self.settings = settings
        self.is_decoder = is_decoder(config)
        self.end: int = tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id
        self.positions: int = tokenizer.model_max_length
        stated = getattr(getattr(config, "encoder", config), "max_position_embeddings", None) or self.positions
        if stated < self.positions:
            # RoBERTa's positions start at 2.
            self.positions = stated - 2
        self.max_label_tokens = min(settings.max_label_tokens, self.positions)
        self.single, self.pair = self.frame_of("a"), self.frame_of("a", "a")
        self.pair.middle = self.pair.middle or [self.end]
        # A space after the prefix belongs to the first word.
        words = settings.prefix.rstrip(" ")
        self.space = settings.prefix[len(words) :]
        self.prefix: list[int] = tokenizer.encode(words, add_special_tokens=False)
        self.separator: list[int] = tokenizer.encode(settings.separator, add_special_tokens=False)
        mode = tokenizer.get_vocab().get(ENCODER_MODE)
        if mode is not None and mode not in self.prefix:
            self.prefix = [mode, tokenizer.sep_token_id, *self.prefix]

    def frame_of(self, *texts: str) -> Frame:
        """Read off an example, since a tokenizer does not tell it otherwise."""
        example = self.tokenizer(*texts, return_special_tokens_mask=True)
        ids = example["input_ids"]
        plain = [at for at, is_special in enumerate(example["special_tokens_mask"]) if not is_special]
        half = len(plain) // 2
        middle = ids[plain[half - 1] + 1 : plain[half]] if len(texts) > 1 else []
        return Frame(ids[: plain[0]], ids[plain[-1] + 1 :], middle)

    def ids_of(self, text: str) -> list[int]:
        # In code, `</s>` is text. In a prompt for a model as it was published, it may be meant.
        split = self.settings.is_tuned
        ids = self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=split, verbose=False)
        return [own for own in ids if not (split and own == self.end)]

    def input(self, given: Input, is_prompt: bool = False) -> Encoded:
        """A prompt is what a decoder continues, and leaves room for the answer."""
        first, *others = [given] if isinstance(given, str) else given
        texts = [self.ids_of(text) for text in (self.space + first, *others)]
        frame = self.pair if others else self.single
        head, tail = frame.head + self.prefix, self.separator if is_prompt else frame.tail
        most = min(self.settings.max_input_tokens, self.positions - (self.max_label_tokens if is_prompt else 0))
        room = most - len(head) - len(frame.middle) - len(tail)
        if room < len(texts):
            raise RefusalError(
                f"No room is left for the input. The model has {self.positions} positions: allow more tokens for the "
                "input, or fewer for the answer."
            )
        # Each of a pair gets half of the room, and what the other leaves.
        total = sum(map(len, texts))
        shares = [max((room + at) // len(texts), room - (total - len(ids))) for at, ids in enumerate(texts)]
        keeps_end = (self.settings.keep or ("end" if is_prompt else "start")) == "end"
        kept = [ids[-share:] if keeps_end else ids[:share] for ids, share in zip(texts, shares)]
        start = head + kept[0] + frame.middle
        ids = start + (kept[1] if others else []) + tail
        return Encoded(ids or [self.end], total > room, len(start) if others else None)

    def label(self, text: str) -> Encoded:
        if not self.is_decoder:
            ids = self.single.head + self.ids_of(text) + (self.single.tail or [self.end])
        elif self.settings.is_tuned:
            ids = [*self.ids_of(f" {text}"), self.end]
        else:
            ids = self.ids_of(text)
        # One that is cut loses its end token, so the model does not learn to stop there.
        return Encoded(ids[: self.max_label_tokens], len(ids) > self.max_label_tokens)

    def decode(self, ids: list[int]) -> str:
        # The clean-up would take the spaces out of tokenized code.
        text: str = self.tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return text.strip() if self.settings.is_tuned else text
