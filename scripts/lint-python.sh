#!/usr/bin/env bash
# Lints and type-checks the Python package, adapters, examples and benchmarks. It needs python3 and pip, and writes
# nothing into the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

python3 -m pip install --quiet --no-input --disable-pip-version-check --no-user --target "$scratch/tools" \
  ruff==0.17.8 mypy==2.5.0
export PYTHONPATH="$scratch/tools" PYTHONDONTWRITEBYTECODE=1

settings=adapters/python/pyproject.toml
"$scratch/tools/bin/ruff" check --no-cache --config "$settings" adapters/python examples bench/{,graphs/}*.py
find adapters/python examples bench/{,graphs/}*.py -name '*.py' -exec "$scratch/tools/bin/ruff" format --no-cache --config "$settings" --check {} +

mypy=(python3 -m mypy --strict --config-file "$settings" --cache-dir "$scratch/mypy")
"${mypy[@]}" adapters/python
# One at a time, since two examples may share a module name.
find examples bench/{,graphs/}*.py -name '*.py' -print0 | while IFS= read -r -d '' example; do "${mypy[@]}" "$example"; done

# The package, with its tests, examples and benchmark.
settings=python/pyproject.toml
(cd python && "$scratch/tools/bin/ruff" check --no-cache --config pyproject.toml . ../bench/reading)
"$scratch/tools/bin/ruff" format --no-cache --config "$settings" --check python bench/reading
python3 -m mypy --config-file "$settings" --cache-dir "$scratch/mypy" python/{src/treemill,examples} bench/reading

# The benchmark has settings of its own, which ruff finds beside it.
"$scratch/tools/bin/ruff" check --no-cache bench/pytorch
"$scratch/tools/bin/ruff" format --no-cache --check bench/pytorch
python3 -m mypy --config-file bench/pytorch/pyproject.toml --cache-dir "$scratch/mypy" bench/pytorch
