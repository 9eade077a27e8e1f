import os

import pytest

import treemill
from support import COMMAND, EXAMPLES, ROOT, mine, write_files


def with_filter(folder, body):
    """The keys of a config whose plugin runs `body` for each function."""
    plugin = (
        f'export default {{ kind: "filter", name: "own", description: "", keep(sample) {{ {body}; return true; }} }};'
    )
    return {"plugins": [write_files(folder, {"plugin.mjs": plugin}) / "plugin.mjs"], "filters": ["own"]}


def test_keywords_are_keys_of_the_config_and_text_stays_text(tmp_path, monkeypatch, capsys):
    source = "-a b & $(c) \U0001f600"
    write_files(tmp_path, {f"{source}/a.py": "def f(a):\n    return a\n", f"{source}/#1: x.py": "def g(): return 1"})
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "treemill").symlink_to(COMMAND)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    manifest = treemill.mine(
        source, output="-1", exclude=["#1: x.py"], storage={"name": "tokens", "asWritten": True}, num_of_threads=1
    )
    dataset = treemill.open_dataset("-1")
    assert manifest == dataset.manifest
    assert [sample["tokens"][1] for sample in dataset["data"]] == ["METHOD_NAME"]
    assert capsys.readouterr().err.startswith("Mining 1 file")


def test_a_config_file_takes_overrides_and_a_result_is_replaced_only_by_force(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = write_files(tmp_path, {"c.yaml": f"inputDir: {EXAMPLES}\noutputDir: out\nstorage: code2vec\n"}) / "c.yaml"
    mine(config)
    with pytest.raises(treemill.UsageError, match="--force"):
        mine(config)
    [storage] = mine(config, force=True, **{"storage.length": 5})["storages"]
    assert (storage["config"]["name"], storage["config"]["length"]) == ("code2vec", 5)


def test_errors_and_warnings_are_pythons(tmp_path):
    with pytest.raises(treemill.UsageError, match=r"(?s)storag.*seed") as refusal:
        mine(EXAMPLES, output=tmp_path / "a", storag="x", seed="one")
    assert not str(refusal.value).startswith("error")
    with pytest.raises(treemill.TreemillError, match=r"[Nn]o sample") as failure:
        mine(write_files(tmp_path / "empty", {"A.java": "class A {}"}), output=tmp_path / "b")
    assert not isinstance(failure.value, treemill.UsageError)
    with pytest.warns(treemill.TreemillWarning, match="The input has holdouts of its own") as warned:
        mine(EXAMPLES, output=tmp_path / "c", split="file")
    assert warned[0].filename == __file__
    with pytest.raises(treemill.TreemillError, match="npm link"):
        mine(EXAMPLES, output=tmp_path / "d", command=tmp_path / "treemill")


def test_a_run_that_is_killed_says_so(tmp_path):
    with pytest.raises(treemill.TreemillError, match=r"killed by signal 9\. Its last messages:\nMining"):
        mine(EXAMPLES, output=tmp_path / "out", **with_filter(tmp_path, 'process.kill(process.pid, "SIGKILL")'))


def test_an_interrupt_stops_the_run_and_it_resumes_with_progress(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    # The command prints its progress after five seconds.
    pause = 'if (sample.label === "is|empty") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5100)'
    settings = {"output": tmp_path / "out", **with_filter(tmp_path, pause)}
    with pytest.raises(KeyboardInterrupt):
        mine(EXAMPLES, on_progress=interrupt, **settings)
    assert not (tmp_path / "out" / "manifest.json").exists()
    seen = []
    assert mine(EXAMPLES, resume=True, on_progress=seen.append, **settings)["counts"]["samples"]["written"] > 0
    assert seen[0].share is None
    assert 0 < seen[1].share <= 1
    assert "samples" in seen[1].message


def test_npms_launcher_for_windows_is_passed_over(tmp_path):
    packages = write_files(tmp_path / "node_modules", {".bin/treemill.cmd": ""})
    (packages / ".bin" / "treemill.cmd").chmod(0o755)
    (packages / "treemill").symlink_to(ROOT)
    assert mine(EXAMPLES, output=tmp_path / "out", command=packages / ".bin" / "treemill.cmd")["unit"] == "function"
