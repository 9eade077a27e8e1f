import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { sources } from "../models/corpus.js";
import { bin, folder, root, treemill } from "../support.js";
import { compressed, quickModel, workbench } from "./support.js";

function studyFile(study) {
  const cwd = folder({ "study.yaml": stringify({ inputDir: folder(sources), outputDir: "out", ...study }) });
  return { cwd, args: ["compare", "study.yaml"] };
}

test("the quick study runs with no program on the PATH, so with no JVM", () => {
  const out = folder();
  const { status, stdout, stderr } = treemill(["compare", "configs/quick-study.yaml", "-o", out], {
    cwd: root,
    env: { PATH: "" },
  });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(
    /Median trees[^]*Peak memory[^]*code2seq, on the test holdout[^]*learned nothing[^]*not ranked/,
  );
  expect(existsSync(join(out, "report.html"))).toBe(true);
});

let straightScores;

test.each(["SIGKILL", "SIGINT"])(
  "after %s in training, the same command goes on to the same scores",
  async (signal) => {
    const study = {
      parsers: ["tree_sitter", compressed],
      models: [quickModel("treelstm", { epochs: 60, patience: null })],
    };
    const { cwd, args } = studyFile(study);
    const child = spawn(process.execPath, [bin, ...args], { cwd, stdio: "ignore" });
    onTestFinished(() => void child.kill("SIGKILL"));
    const model = join(cwd, "out/models/compressed/treelstm/seed-0");
    await vi.waitUntil(() => existsSync(join(model, "log.jsonl")), { timeout: 60_000, interval: 5 });
    child.kill(signal);
    expect((await once(child, "exit"))[1]).toBe(signal);

    const again = treemill([...args, "--json"], { cwd });
    expect(again.status, again.stderr).toBe(0);
    expect(again.stderr).toMatch(
      /Expect about .+ for 1 training run on [^]*\[5\/6\] 1 step kept from before\n\[6\/6\] train treelstm on compressed/,
    );
    expect(JSON.parse(again.stdout)).toEqual(JSON.parse(readFileSync(join(cwd, "out/report.json"), "utf8")));
    straightScores ??= JSON.parse(JSON.stringify((await workbench().run(study)).report.models[0].parsers));
    expect(JSON.parse(again.stdout).models[0].parsers).toEqual(straightScores);
  },
);

test("a failed run gives the report, and then status 1", () => {
  const models = [
    quickModel("code2vec", { task: "classification", epochs: 20 }),
    quickModel("treelstm", { language: "cobol" }),
  ];
  const { cwd, args } = studyFile({ parsers: ["tree_sitter", compressed], models });
  const { status, stdout, stderr } = treemill(args, { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /Macro F1 +MCC +AUC +PR AUC[^]*beats the column on macro F1[^]*0, 1 failed[^]*No run finished[^]*Report: out\/report.html/,
  );
  expect(stderr).toMatch(/failed\. .* has no cobol[^]*error: 2 training runs failed/);
});
