from functools import cache

import pytest
from transformers import AutoTokenizer, ByT5Tokenizer

import treemill
from support import FIXTURES

# WordPiece, byte-level BPE without and with trimmed offsets, and SentencePiece.
NAMES = ["google/bert_uncased_L-2_H-128_A-2", "distilbert/distilgpt2", "FacebookAI/roberta-base", "google-t5/t5-small"]
load = cache(AutoTokenizer.from_pretrained)


@pytest.fixture(scope="module")
def samples(plain):
    return list(treemill.open_dataset(plain, storage="parquet", language="java")["train"][:3])


def overlapping(sample, encoding, sequence=0, offset=0):
    """The definition, node by node and subword by subword."""
    spans = [(at, *span) for at, span in enumerate(encoding.offsets) if encoding.sequence_ids[at] == sequence]
    return [
        [at for at, first, last in spans if first < end + offset and last > start + offset]
        for start, end in zip(sample["starts"], sample["ends"], strict=True)
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_node_has_the_subwords_of_its_text(name, samples):
    tokenizer = load(name)
    # The last `who` comes after an emoji.
    sample = samples[2]
    encoding = tokenizer(sample["code"])
    subwords = treemill.node_subwords(sample, encoding)
    assert list(map(list, subwords)) == overlapping(sample, encoding[0])
    assert tokenizer.decode([encoding["input_ids"][at] for at in subwords[-1]]).strip() == "who"


@pytest.mark.parametrize("side", ["left", "right"])
def test_padding_truncation_pairs_and_prefixes(samples, side):
    tokenizer = AutoTokenizer.from_pretrained(NAMES[0], padding_side=side, truncation_side=side)
    codes = [f"Name it: {sample['code']}" for sample in samples]
    batch = tokenizer(["a query"] * len(codes), codes, padding=True, truncation="only_second", max_length=40)
    for at, sample in enumerate(samples):
        subwords = treemill.node_subwords(sample, batch[at], sequence=1, offset=len("Name it: "))
        assert list(map(list, subwords)) == overlapping(sample, batch[at], 1, len("Name it: "))
        assert all(subwords) == (0 in batch[at].attention_mask or not batch[at].overflowing)


def test_what_cannot_be_aligned_is_refused(samples):
    tokenizer, sample = load(NAMES[0]), samples[0]
    old = treemill.open_dataset(FIXTURES / "format-3", storage="parquet")["data"][0]
    with pytest.raises(treemill.TreemillError, match="Mine the dataset again with --storage parquet"):
        treemill.node_subwords(old, tokenizer("x"))
    with pytest.raises(treemill.TreemillError, match="not the output of a fast tokenizer"):
        treemill.node_subwords(sample, ByT5Tokenizer()(sample["code"]))
    with pytest.raises(treemill.TreemillError, match="a batch of 2 encodings"):
        treemill.node_subwords(sample, tokenizer(["x", "y"]))
    with pytest.raises(treemill.TreemillError, match="has no sequence 1"):
        treemill.node_subwords(sample, tokenizer("x"), sequence=1)
