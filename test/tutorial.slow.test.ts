import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { read } from "./pages.js";
import { bin, folder } from "./support.js";

const page = read("docs/tutorial.md");
const hasPip = spawnSync("python3", ["-m", "pip", "--version"]).status === 0;

test("the tutorial's commands print what it shows", ({ skip }) => {
  skip(!hasPip && !process.env.CI, "pip is not installed");
  const cwd = folder();
  const env = { ...process.env, TUTORIAL_NODE: process.execPath, TUTORIAL_BIN: bin };
  const prelude = 'set -euo pipefail\ntreemill() { "$TUTORIAL_NODE" "$TUTORIAL_BIN" "$@"; }\n';

  // A text block is part of what the shell block just above it prints.
  const steps = [...page.matchAll(/```sh\n([^]*?)```(?:\n\n```text\n([^]*?)```)?/g)];
  for (const [, commands, shown = ""] of steps) {
    const { status, stdout, stderr } = spawnSync("bash", ["-c", prelude + commands], { cwd, env, encoding: "utf8" });
    expect(status, commands + stderr).toBe(0);
    expect(stdout, commands).toContain(shown);
  }
  expect(steps.filter(([, , shown]) => shown)).toHaveLength(page.match(/```text/g).length);
  expect(steps.at(-1)[1]).toContain("treemill predict");
});
