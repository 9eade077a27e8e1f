import gzip
import json
import shutil

import pytest

import treemill
from support import FIXTURES, in_javascript
from treemill._manifest import FORMAT_VERSION

TREES = "json AST/java/data/asts.jsonl"


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def rewrite(file, change):
    file.write_bytes(change(file.read_bytes()))


def change_a_byte(file, at=None):
    content = bytearray(file.read_bytes())
    content[len(content) // 2 if at is None else at] ^= 1
    file.write_bytes(content)


def interrupt(folder):
    (folder / "manifest.json").unlink()
    (folder / "treemill-unfinished").mkdir()


def move(source, target, change):
    target.write_bytes(change(source.read_bytes()))
    source.unlink()


def rename_storage(manifest):
    manifest["storages"] = [{"config": {"name": "mine"}, "folder": "json AST"}]


def with_languages(**counts):
    added = {language: {"data": count} for language, count in counts.items()}
    return lambda folder: edit_manifest(folder, lambda it: it["holdouts"].update(added))


TREE_PART = {"storage": "json AST"}
# What the message says; the fixture; what happened to it; and what is asked for.
FAULTS = [
    ("did not finish", 3, interrupt, TREE_PART),
    ("is not a treemill dataset", 3, shutil.rmtree, TREE_PART),
    ("was not written by treemill", 3, lambda folder: (folder / "manifest.json").write_text("null"), TREE_PART),
    ("was not written by treemill", 3, lambda folder: edit_manifest(folder, lambda it: it.pop("versions")), TREE_PART),
    (
        "Upgrade treemill",
        3,
        lambda folder: edit_manifest(folder, lambda it: it.update(formatVersion=FORMAT_VERSION + 1)),
        TREE_PART,
    ),
    ("has 1,234 bytes, not", 3, lambda folder: rewrite(folder / TREES, lambda _: b" " * 1234), TREE_PART),
    ("bytes, not", 2, lambda folder: rewrite(folder / f"{TREES}.gz", lambda text: text[:-28]), TREE_PART),
    ("bytes, not", 3, lambda folder: rewrite(folder / TREES, lambda text: text.replace(b"\n", b"\r\n")), TREE_PART),
    ("asts.jsonl is missing", 3, lambda folder: (folder / TREES).unlink(), TREE_PART),
    ("ast_0.dot is missing", 1, lambda folder: (folder / "dot AST/java/data/asts/ast_0.dot").unlink(), TREE_PART),
    ("been unpacked", 2, lambda folder: move(folder / f"{TREES}.gz", folder / TREES, gzip.decompress), TREE_PART),
    ("been compressed", 1, lambda folder: move(folder / TREES, folder / f"{TREES}.gz", gzip.compress), TREE_PART),
    ("has changed", 2, lambda folder: change_a_byte(folder / f"{TREES}.gz"), TREE_PART),
    ("has changed", 3, lambda folder: change_a_byte(folder / TREES), {"storage": "tokens", "verify": True}),
    ("a plugin's storage", 3, lambda folder: edit_manifest(folder, rename_storage), {}),
    ("Say which storage", 3, None, {}),
    ("to read. It has: java, go.", 3, with_languages(py=0, go=1), TREE_PART),
    ('has no storage "graph"', 3, None, {"storage": "graph"}),
    ('has no language "python"', 3, None, {**TREE_PART, "language": "python"}),
]


def message_for(folder, verify=False, **part):
    try:
        dataset = treemill.open_dataset(folder, **part)
        if verify:
            dataset.verify()
        list(dataset["data"])
    except treemill.TreemillError as error:
        return str(error)


def test_a_dataset_is_refused_with_the_message_of_open_dataset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    requests = []
    for number, (_, version, damage, part) in enumerate(FAULTS):
        shutil.copytree(FIXTURES / f"format-{version}", tmp_path / str(number))
        if damage:
            damage(tmp_path / str(number))
        requests.append({"folder": f"./{number}/", **part})
    messages = [message_for(**request) for request in requests]
    assert messages == in_javascript(requests)
    for message, (expected, *_) in zip(messages, FAULTS, strict=True):
        assert expected in message


def test_a_language_with_no_sample_need_not_be_ruled_out(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "data")
    with_languages(py=0)(folder)
    dataset = treemill.open_dataset(folder, **TREE_PART)
    assert dataset.language == "java"
    assert [list(dataset["data"])] == in_javascript([{"folder": folder, **TREE_PART}])


def test_a_manifest_that_was_cut_short_is_named(tmp_path):
    (tmp_path / "manifest.json").write_text('{"formatVersion": ')
    # The rest is the JSON parser's own wording.
    start = f"{tmp_path}/manifest.json cannot be read: "
    assert message_for(tmp_path).startswith(start)
    assert in_javascript([{"folder": tmp_path}])[0].startswith(start)


@pytest.mark.parametrize("read", [list, lambda samples: samples[0]], ids=["in order", "by position"])
@pytest.mark.parametrize("at", [0, None, -10])
@pytest.mark.parametrize(
    "file",
    [
        TREES,
        "tokens/java/data/metadata.jsonl",
        "code2seq/java/data/path_contexts.c2s",
        "code2vec/java/tokens.csv",
        "dot AST/java/description.csv",
        "parquet/java/data/samples.parquet",
    ],
)
def test_reading_finds_a_changed_byte(tmp_path, file, at, read):
    folder = shutil.copytree(FIXTURES / "format-3", tmp_path / "data")
    change_a_byte(folder / file, at)
    samples = treemill.open_dataset(folder, storage=file.split("/")[0])["data"]
    with pytest.raises(treemill.TreemillError, match=f"{file} has changed"):
        read(samples)


def test_a_dataset_that_is_replaced_while_it_is_open_is_refused(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-3", tmp_path / "data")
    samples = treemill.open_dataset(folder, storage="json AST")["data"]
    samples.prepare()
    rewrite(folder / TREES, lambda text: text.replace(b'"label":"', b'"label":"other|'))
    with pytest.raises(treemill.TreemillError, match="is damaged"):
        samples[0]
