import random
from collections import Counter

import pytest
import torch
from torch.utils.data import ConcatDataset, DataLoader

import treemill
from treemill import END, NO_CLASS, PAD, UNKNOWN, _encoder
from treemill.torch import PathDataset, TreeDataset, collate_paths, collate_trees
from treemill.torch._fields import MOST_TYPES, Contexts, NumberedPaths, encode_fields


def opened(folder, storage):
    dataset = treemill.open_dataset(folder, storage=storage, language="java")
    return dataset, treemill.build_vocabularies(dataset, min_count=1)


def spelled(item, vocabularies):
    def tokens(key):
        return ["|".join(vocabularies.subtokens.decode(row)) for row in item[key].tolist()]

    paths = [tuple(vocabularies.types.decode(row)) for row in item["path"].tolist()]
    return list(zip(tokens("start"), paths, tokens("end"), strict=True))


def contexts_of(sample):
    return [(context["start"], tuple(context["path"]), context["end"]) for context in sample["contexts"]]


@pytest.mark.parametrize(("name", "storage"), [("plain", "code2seq"), ("plain", "code2vec"), ("packed", "code2seq")])
def test_ids_spell_the_stored_contexts(name, storage, request, monkeypatch):
    monkeypatch.setattr(_encoder, "_ROWS_REMEMBERED", 5)
    dataset, vocabularies = opened(request.getfixturevalue(name), storage)
    paths = PathDataset(dataset["train"], vocabularies, max_contexts=10**6, max_subtokens=20)
    for item, sample in zip(paths, dataset["train"], strict=True):
        assert spelled(item, vocabularies) == contexts_of(sample)
        assert vocabularies.classes[item["label"]] == sample["label"]
        assert "|".join(vocabularies.label_subtokens.decode(item["label_subtokens"])) == sample["label"]
    assert len(paths._tokens) <= 5


@pytest.mark.parametrize("width", [1, 4, 12])
def test_parsing_a_batch_at_once_is_as_splitting_its_lines(width):
    draw = random.Random(0)
    names = [str(number) for number in range(MOST_TYPES)]
    # Many tokens differ only in their 8th, 9th, 16th or 17th byte, or in their length.
    words = ["x" * length + last for length in range(20) for last in ["", "y", "\u00e9"]][1:]
    vocabulary = treemill.Vocabulary(draw.sample(names, MOST_TYPES - 100) + words + [f"w{name}" for name in names])

    def token():
        return draw.choice([draw.choice(words), f"w{draw.choice(names)}|{draw.choice(words)}"])

    def path():
        return "|".join(draw.choice(names[1 : 10 ** draw.randint(1, 4)]) for _ in range(draw.randint(1, 10)))

    samples = [[(token(), path(), token()) for _ in range(count)] for count in [0, 3000, 1, 0, 0, 50]]
    contexts = Contexts([" ".join(["a|label", *map(",".join, sample)]).encode() for sample in samples])
    starts, paths, ends = contexts.fields(slice(None))
    rows = _encoder.Rows(lambda stored: stored.decode().split("|"), vocabulary, width)
    found = [
        encode_fields(starts, rows),
        NumberedPaths(names, vocabulary, width).encode(paths),
        encode_fields(ends, rows),
    ]
    assert contexts.counts == list(map(len, samples))
    assert torch.stack(found, dim=1).tolist() == [
        [(vocabulary.encode(field.split("|")) + [PAD] * width)[:width] for field in context]
        for sample in samples
        for context in sample
    ]


@pytest.mark.parametrize(("name", "storage"), [("plain", "code2seq"), ("packed", "code2seq"), ("packed", "code2vec")])
def test_a_loader_gives_the_samples_that_indexing_gives(name, storage, request):
    class Marked(PathDataset):
        def __getitem__(self, index):
            return super().__getitem__(index) | {"mark": torch.tensor(1)}

    dataset, vocabularies = opened(request.getfixturevalue(name), storage)
    for kind in (PathDataset, Marked):
        paths = kind(dataset["train"][::-1], vocabularies, max_contexts=60, resample=False)
        torch.testing.assert_close(next(iter(DataLoader(paths, 5, collate_fn=list))), list(paths))


def test_a_batch_of_paths_is_padded_and_masked(plain):
    dataset, vocabularies = opened(plain, "code2seq")
    paths = PathDataset(dataset["train"][1:], vocabularies)
    batch = collate_paths([paths[0], paths[2]])
    assert {key: list(value.shape) for key, value in batch.items()} == {
        "start": [2, 200, 5],
        "path": [2, 200, 9],
        "end": [2, 200, 5],
        "mask": [2, 200],
        "label": [2],
        "label_subtokens": [2, 7],
        "position": [2],
    }
    assert batch["position"].tolist() == [1, 3]
    assert batch["mask"].sum(dim=1).tolist() == [len(dataset["train"][1]["contexts"]), 200]
    assert torch.equal(batch["mask"], batch["path"][:, :, 0] != PAD)


def test_training_draws_contexts_anew_and_validation_does_not(plain):
    dataset, vocabularies = opened(plain, "code2seq")
    train, val = (PathDataset(dataset[name], vocabularies, max_contexts=10) for name in ("train", "val"))
    torch.manual_seed(0)
    draws = [spelled(train[0], vocabularies) for _ in range(300)]
    stored = Counter(contexts_of(dataset["train"][0]))
    assert all(len(draw) == 10 and Counter(draw) <= stored for draw in draws)
    assert {context for draw in draws for context in draw} == set(stored)
    torch.manual_seed(0)
    assert spelled(train[0], vocabularies) == draws[0] != draws[1]
    assert len(dataset["val"][1]["contexts"]) > 10
    assert torch.equal(val[1]["path"], val[1]["path"])


def test_what_training_lacks_is_unknown(plain):
    dataset, vocabularies = opened(plain, "code2seq")
    item = PathDataset(dataset["val"], vocabularies, max_label_subtokens=3)[1]
    assert item["label"] == NO_CLASS
    assert item["label_subtokens"].tolist() == [UNKNOWN, UNKNOWN, END, PAD]
    assert UNKNOWN in item["start"]
    assert UNKNOWN in item["path"]


def test_a_sample_without_contexts_stays_and_has_one_to_attend_to(packed):
    dataset, vocabularies = opened(packed, "code2vec")
    assert dataset["train"][1]["contexts"] == []
    batch = collate_paths([PathDataset(dataset["train"], vocabularies)[1]])
    assert batch["mask"].tolist() == [[True]]
    assert batch["start"].tolist() == [[[UNKNOWN, PAD, PAD, PAD, PAD]]]


@pytest.mark.parametrize("storage", ["json AST", "csv AST", "dot AST", "parquet"])
def test_ids_spell_the_stored_trees(plain, storage):
    dataset, vocabularies = opened(plain, storage)
    trees = TreeDataset(dataset["train"][:3], vocabularies, max_subtokens=20)
    batch = collate_trees(list(trees))
    for row, sample in enumerate(dataset["train"][:3]):
        nodes, mask = sample["ast"], batch["mask"][row]
        parents, depths = batch["parents"][row].tolist(), batch["depths"][row].tolist()
        assert mask.sum() == len(nodes)
        assert vocabularies.types.decode(batch["types"][row]) == [node["typeLabel"] for node in nodes]
        tokens = ["|".join(vocabularies.subtokens.decode(ids)) for ids in batch["tokens"][row][mask]]
        assert tokens == [node["token"] for node in nodes]
        for at, node in enumerate(nodes):
            assert [child for child, parent in enumerate(parents) if parent == at] == node["children"]
            assert depths[at] == (depths[parents[at]] + 1 if at else 0)
    cut = TreeDataset(dataset["train"], vocabularies, max_nodes=4)[0]
    assert cut["parents"].tolist() == batch["parents"][0, :4].tolist()


def test_the_wrong_storage_or_vocabularies_are_refused(plain):
    trees, of_trees = opened(plain, "json AST")
    with pytest.raises(treemill.TreemillError, match=r'PathDataset reads .* the storage "json AST" has trees'):
        PathDataset(trees["train"], of_trees)
    with pytest.raises(
        treemill.TreemillError, match="built from code2vec's path contexts, and these samples have code2seq"
    ):
        PathDataset(opened(plain, "code2seq")[0]["train"], opened(plain, "code2vec")[1])
    with pytest.raises(TypeError, match="the samples of one holdout"):
        TreeDataset(trees, of_trees)
    with pytest.raises(ValueError, match="max_nodes must be 1 or more"):
        TreeDataset(trees["train"], of_trees, max_nodes=0)


def collate_with_more(samples):
    batch = collate_paths(samples)
    batch.update(note="text", weights=torch.ones(1, dtype=torch.bfloat16))
    return batch


def test_a_batch_from_a_worker_is_as_any_other(plain):
    dataset, vocabularies = opened(plain, "code2seq")
    paths = PathDataset(dataset["val"], vocabularies)
    [sent], [own] = (DataLoader(paths, 2, num_workers=count, collate_fn=collate_with_more) for count in (1, 0))
    assert type(sent) is dict
    assert sent.pop("note") == own.pop("note")
    torch.testing.assert_close(sent, own)


def as_lists(item):
    return {key: value.tolist() if torch.is_tensor(value) else value for key, value in item.items()}


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_workers_give_each_sample_once_and_draw_their_own_contexts(plain, packed, start_method):
    # One loader for all, since a spawned worker takes seconds to import PyTorch.
    parts = []
    for folder in (plain, packed):
        for storage in ("code2seq", "code2vec", "json AST", "parquet"):
            dataset, vocabularies = opened(folder, storage)
            is_paths = storage.startswith("code2")
            options = {"resample": False} if is_paths else {}
            parts.append((PathDataset if is_paths else TreeDataset)(dataset["train"], vocabularies, **options))
    fixed = ConcatDataset([*parts, dataset["val"]])
    expected = [as_lists(item) for item in fixed]
    dataset, vocabularies = opened(plain, "code2seq")
    drawn = PathDataset(dataset["train"][-1:], vocabularies)
    loader = DataLoader(
        ConcatDataset([fixed, drawn, drawn]),
        batch_size=None,
        collate_fn=dict,
        num_workers=2,
        multiprocessing_context=start_method,
        persistent_workers=start_method == "spawn",
    )
    epochs = [[as_lists(item) for item in loader] for _ in range(2)]
    assert [epoch[:-2] for epoch in epochs] == [expected, expected]
    assert len({str(item["path"]) for epoch in epochs for item in epoch[-2:]}) == 4
