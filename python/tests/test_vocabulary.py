import pytest

import treemill
from conftest import STORAGES
from support import mine, write_table
from treemill import END, PAD, START, UNKNOWN


@pytest.mark.parametrize("storage", STORAGES)
def test_only_training_words_are_counted(plain, storage):
    dataset = treemill.open_dataset(plain, storage=storage, language="java")
    vocabularies = treemill.build_vocabularies(dataset, min_count=1)
    assert "zebra" in str(list(dataset["val"]))
    assert {"item", "count", "who"} <= set(vocabularies.subtokens.words)
    assert "zebra" not in vocabularies.subtokens.words + vocabularies.label_subtokens.words
    assert not any("synchronized" in name for name in vocabularies.types.words)
    assert vocabularies.classes == ["fill|a", "fill|b", "get|total|price", "greet", "is|empty"]


def test_held_out_samples_are_refused(plain):
    dataset = treemill.open_dataset(plain, storage="tokens", language="java")
    with pytest.raises(treemill.TreemillError, match="must come from training samples, and these are of val"):
        treemill.build_vocabularies(dataset["val"])
    with pytest.raises(treemill.TreemillError, match="There are no samples of train"):
        treemill.build_vocabularies(dataset["train"][:0])


def test_a_word_counts_once_a_sample_and_the_commonest_stay(plain):
    train = treemill.open_dataset(plain, storage="json AST", language="java")["train"]
    # `who` is twice in one sample.
    assert "who" not in treemill.build_vocabularies(train).subtokens.words
    assert treemill.build_vocabularies(train).label_subtokens.words[END + 1 :] == ["fill"]
    assert treemill.build_vocabularies(train, subtoken_limit=2).subtokens.words[END + 1 :] == ["<E>", "METHOD_NAME"]


def test_classes_that_are_numbers_keep_their_values(tmp_path):
    rows = [{"code": f"x = {at}", "label": label} for at, label in enumerate([*range(11, -1, -1), 1, 1])]
    mine(write_table(tmp_path / "rows.jsonl", rows), output=tmp_path / "out", language="py", storage="tokens")
    assert treemill.build_vocabularies(treemill.open_dataset(tmp_path / "out")).classes == list(map(str, range(12)))


def test_a_statement_is_cut_into_words_and_signs(packed):
    dataset = treemill.open_dataset(packed, storage="graph", language="java")
    words = set(treemill.build_vocabularies(dataset, min_count=1).subtokens.words)
    assert {"item", "count", "|", "METHOD_NAME", "<E>", "h\u00e9"} <= words
    assert not any(" " in word for word in words)


def test_ids_go_back_to_words():
    vocabulary = treemill.Vocabulary(["get", "<PAD>"])
    assert vocabulary.encode(["get", "<PAD>", "<END>", "other"]) == [4, 5, UNKNOWN, UNKNOWN]
    assert vocabulary.decode([START, 4, UNKNOWN, PAD, END, 5]) == ["get", "<UNKNOWN>"]


def test_saved_vocabularies_load(plain, tmp_path):
    vocabularies = treemill.build_vocabularies(treemill.open_dataset(plain, storage="graph", language="java"))
    file = tmp_path / "vocabularies.json"
    vocabularies.save(file)
    assert treemill.Vocabularies.load(file) == vocabularies
    file.write_text(file.read_text()[:-9])
    with pytest.raises(treemill.TreemillError, match="is not a whole file from"):
        treemill.Vocabularies.load(file)
