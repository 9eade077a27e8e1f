// Brings a fresh clone to the point where it runs: dependencies, dist/ and the native addons.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

/** @param {string} file */
const modified = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @param {string} command */
const attempt = (command) => spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] }).status;

/** @param {string} command */
function run(command) {
  const status = attempt(command);
  if (status !== 0) process.exit(status ?? 1);
}

// Scripts are off because the `tree-sitter` package would compile a binding that nothing here loads.
if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  run("npm ci --ignore-scripts --include=dev");
}
run("npm run --silent build");
// Without a compiler, treemill runs on WebAssembly.
attempt("node bin/treemill.js setup native --in-package");
