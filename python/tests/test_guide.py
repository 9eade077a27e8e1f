import os
import re
import shutil

from support import COMMAND, EXAMPLES, ROOT


def test_the_guide_runs_from_top_to_bottom(tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLES, tmp_path / "examples" / "java")
    (tmp_path / "treemill").symlink_to(COMMAND)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/python.md").read_text(), re.S)), {})
    assert "identifier ['\u0120M" in capsys.readouterr().out
