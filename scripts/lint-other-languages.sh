#!/usr/bin/env bash
# Checks the code that ESLint cannot read, with warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

runtime=node_modules/tree-sitter-runtime/vendor/tree-sitter/lib
for source in adapters/{tree-sitter,grammar,kernels}/addon.c bench/bare-parse.c; do
  cc -std=gnu11 -fsyntax-only -Wall -Wextra -Wshadow -Werror -fopenmp-simd -Wno-psabi \
    -isystem "$runtime/src" -isystem "$runtime/include" -isystem node_modules/node-api-headers/include "$source"
done

javac -Xlint:all -Werror --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED -d "$scratch" bench/*.java

! gofmt -d bench/graphs | grep . || exit 1

bash scripts/lint-jvm.sh
bash scripts/lint-python.sh
