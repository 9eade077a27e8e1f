import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, root } from "./support.js";

const python = process.env.TREEMILL_TEST_PYTHON ?? "python3";
const needs = "accelerate, pyarrow, pytest, torch_geometric, transformers";
const isReady = process.env.CI || spawnSync(python, ["-c", `import ${needs}`]).status === 0;
if (!isReady) console.warn(`Skipping the Python package: ${python} lacks one of ${needs}.`);

test.skipIf(!isReady)("the Python package passes its tests", async () => {
  const args = ["-m", "pytest", "--quiet", "--tb=short", "--disable-warnings", "--basetemp", folder()];
  // Other test files use the other cores.
  const options = { cwd: join(root, "python"), env: { ...process.env, OMP_NUM_THREADS: "1" }, maxBuffer: 1 << 28 };
  const failure = await new Promise((resolve) =>
    execFile(python, args, options, (error, stdout) => resolve(error && `${stdout}\n${error.message}`)),
  );
  expect(failure, failure).toBeNull();
});
