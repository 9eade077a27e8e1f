import json
import os
import pickle
import random
import re
import shutil
from pathlib import Path

import pytest

import treemill
from conftest import STORAGES
from support import FIXTURES, ROOT, in_javascript, mine, write_table
from treemill._manifest import FORMAT_VERSION
from treemill._names import LANGUAGE_NAMES
from treemill._storages import READERS


def assert_same_as_javascript(folder):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    parts = [
        {"storage": storage["config"]["name"], "language": language, "holdout": holdout}
        for storage in manifest["storages"]
        for language, holdouts in manifest["holdouts"].items()
        for holdout in holdouts
    ]
    assert parts
    for part, expected in zip(parts, in_javascript([{"folder": folder, **part} for part in parts]), strict=True):
        dataset = treemill.open_dataset(folder, storage=part["storage"], language=part["language"])
        samples = dataset[part["holdout"]]
        assert len(samples) == len(expected) == manifest["holdouts"][part["language"]][part["holdout"]], part
        assert list(samples) == expected, part
        assert [samples[at] for at in reversed(range(len(samples)))] == expected[::-1], part
        samples.prepare()
        assert list(samples[-1:]) == expected[-1:], part
    dataset.verify()


@pytest.mark.parametrize("name", ["plain", "packed"])
def test_every_storage_gives_the_samples_of_open_dataset(name, request):
    assert_same_as_javascript(request.getfixturevalue(name))


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("format-*")), ids=lambda folder: folder.name)
def test_so_does_every_stored_format(folder):
    assert_same_as_javascript(folder)


def test_so_do_rows_with_no_label_and_carried_columns(tmp_path):
    rows = [{"code": "def f(a):\r\n  return a", "cwe": "CWE-79"}, {"code": "def g(): return 1", "cwe": None}]
    table = write_table(tmp_path / "rows.jsonl", rows)
    mine(table, output=tmp_path / "out", language="py", label="none", carry=["cwe"], storage=STORAGES)
    assert_same_as_javascript(tmp_path / "out")


def test_there_is_a_fixture_of_every_version():
    manifests = FIXTURES.glob("format-*/manifest.json")
    assert {json.loads(file.read_bytes())["formatVersion"] for file in manifests} == set(range(1, FORMAT_VERSION + 1))


def test_there_is_a_reader_for_every_storage(tmp_path, sources):
    with pytest.raises(treemill.UsageError) as refusal:
        mine(sources, output=tmp_path, storage="zzzzzz")
    assert set(re.search(r": ([^:]*)\.$", str(refusal.value))[1].split(", ")) == set(READERS) == set(STORAGES)


def test_a_language_goes_by_the_names_that_the_command_takes(plain):
    definitions = [file.read_text() for file in (ROOT / "src" / "languages").glob("*/definition.ts")]
    names = {
        other: re.search(r'^  name: "(.*)"', text, re.M)[1]
        for text in definitions
        for others in re.findall(r"^  otherNames: (\[.*\])", text, re.M)
        for other in json.loads(others)
    }
    assert names == LANGUAGE_NAMES
    dataset = treemill.open_dataset(plain, storage="JSON_ast", language="Python")
    assert (dataset.storage, dataset.language, repr(dataset).split(": ")[-1]) == (
        "json AST",
        "py",
        "1 in train, 0 in val>",
    )


@pytest.mark.parametrize("storage", STORAGES)
def test_samples_are_a_sequence(packed, storage):
    samples = treemill.open_dataset(packed, storage=storage, language="java")["train"]
    whole = list(samples)
    for cut in [slice(2), slice(1, None), slice(None, None, -2), slice(9, None)]:
        assert list(samples[cut]) == whole[cut]
    assert samples[1:][1:][0] == whole[2]
    assert pickle.loads(pickle.dumps(samples[1:]))[0] == whole[1]
    with pytest.raises(IndexError, match="There is no sample 2 among 2"):
        samples[:2][2]


def test_a_missing_holdout_names_those_that_there_are(plain):
    dataset = treemill.open_dataset(plain, storage="tokens", language="java")
    assert "validation" not in dataset
    with pytest.raises(KeyError, match=r'has no holdout "validation"\. It has: train, val, test'):
        dataset["validation"]


def test_parquet_is_read_in_any_order_across_row_groups(tmp_path):
    rows = [{"code": f"x = {number}", "label": number} for number in range(10_021)]
    mine(write_table(tmp_path / "rows.jsonl", rows), output=tmp_path / "out", language="py", storage="parquet")
    samples = treemill.open_dataset(tmp_path / "out")["data"]
    positions = [0, 10_020, 9_999, 10_000, 7, 8, 10_008, *random.Random(0).sample(range(len(rows)), 50)]
    assert [samples[at]["label"] for at in positions] == [str(at) for at in positions]
    assert samples._reader.records._groups_read < 10


def test_a_dataset_still_reads_after_a_change_of_folder_or_of_its_files_times(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "format-3", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    samples = treemill.open_dataset("data", storage="tokens")["data"]
    first = samples[0]
    monkeypatch.chdir(ROOT)
    for file in Path(tmp_path).rglob("*.jsonl"):
        os.utime(file, (0, 0))
    assert samples[0] == first


def test_skipped_files_are_listed(tmp_path, sources):
    mine(sources, output=tmp_path, language="java")
    assert {(line["path"], line["reason"]) for line in treemill.open_dataset(tmp_path).skipped()} == {
        ("test/four/Broken.java", "partly parsed"),
        ("test/four/Broken.java", "syntax error"),
    }
