"""Each example learns which package of Python's standard library a function is from."""

import ast
import runpy
import sysconfig
import textwrap
from collections import Counter
from pathlib import Path

import pytest

import treemill
from support import ROOT, mine, write_table

PACKAGES = ["asyncio", "email", "logging"]
FUNCTIONS_A_PACKAGE = 150


def functions_of(package):
    for file in sorted(Path(sysconfig.get_path("stdlib"), package).glob("*.py")):
        lines = file.read_text().splitlines()
        for node in ast.walk(ast.parse("\n".join(lines))):
            if (
                isinstance(node, ast.FunctionDef)
                and 1 < len(node.body) < 5
                and len(list(ast.walk(node))) in range(20, 90)
            ):
                yield textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    work = tmp_path_factory.mktemp("examples")
    rows = [
        {"code": code, "label": package}
        for package in PACKAGES
        for code in list(functions_of(package))[:FUNCTIONS_A_PACKAGE]
    ]
    settings = {"storage": ["code2seq", "graph", "parquet"], "split": {"train": 70, "val": 29, "test": 1, "by": "row"}}
    mine(write_table(work / "rows.jsonl", rows), output=work / "out", language="py", **settings)
    return work / "out"


@pytest.fixture(scope="module")
def well_above_constant(folder):
    labels = Counter(sample["label"] for sample in treemill.open_dataset(folder, storage="graph")["val"])
    return max(labels.values()) / labels.total() + 0.2


def example(name):
    return runpy.run_path(ROOT / "python" / "examples" / f"{name}.py")["main"]


@pytest.mark.parametrize("name", ["pytorch_loop", "geometric_classifier"])
def test_a_network_learns(name, folder, well_above_constant):
    assert example(name)(folder) > well_above_constant


def test_the_trainer_learns(folder, well_above_constant, tmp_path):
    accuracy = example("huggingface_trainer")(folder, "google/bert_uncased_L-2_H-128_A-2", tmp_path, 3, 5e-4)
    assert accuracy > well_above_constant
    assert (tmp_path / "model.safetensors").exists()
