import os
import shutil
import subprocess
import sys
import venv

from support import FIXTURES, ROOT

USE = """
import sys, treemill
from importlib.resources import files

print(files("treemill").joinpath("py.typed").is_file())
print(treemill.open_dataset(sys.argv[1] + "/format-2", storage="code2seq")["data"][0]["label"])
for attempt in ["import treemill.torch", "import treemill.geometric",
                "treemill.open_dataset(sys.argv[1] + '/format-3', storage='parquet')"]:
    try:
        exec(attempt)
    except ImportError as error:
        print(error)
"""


def test_it_installs_with_no_extras_and_names_the_command_for_each(tmp_path):
    source = shutil.copytree(ROOT / "python", tmp_path / "my clone" / "python")
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv" / "bin" / "python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "./python"]
    subprocess.run(install, cwd=source.parent, check=True)

    def use():
        env = {**os.environ, "PYTHONPATH": ""}
        return subprocess.check_output([python, "-c", USE, FIXTURES], cwd=tmp_path, env=env, text=True).splitlines()

    assert use() == [
        "True",
        "add|one",
        f'treemill.torch needs torch and numpy. Run: pip install "{source}[torch]"',
        f'treemill.geometric needs torch and torch_geometric. Run: pip install "{source}[geometric]"',
        f'The storage "parquet" needs pyarrow. Run: pip install "{source}[parquet]"',
    ]
    shutil.rmtree(source)
    assert use()[2].endswith('In a clone of treemill, run: pip install "./python[torch]"')
