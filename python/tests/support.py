import json
import subprocess
from functools import partial
from pathlib import Path

import treemill

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ROOT / "bin" / "treemill.js"
EXAMPLES = ROOT / "examples" / "java"
FIXTURES = ROOT / "test" / "fixtures"

mine = partial(treemill.mine, command=COMMAND, on_progress=None, numOfThreads=1)


def in_javascript(requests):
    """For each request, the samples that `openDataset` gives, or its error's message."""
    script = Path(__file__).with_name("open-dataset.js")
    text = json.dumps(requests, default=str)
    return json.loads(
        subprocess.run(["node", script], input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def write_table(file, rows):
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file
