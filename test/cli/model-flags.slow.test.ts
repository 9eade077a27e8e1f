import { join } from "node:path";
import { expect, test } from "vitest";
import { classOf, workspace } from "../models/corpus.js";
import { modelCommand } from "../probe/support.js";
import { examples, folder, root, treemill } from "../support.js";

const stored = (format, name) => join(root, "test", "fixtures", `model-format-${format}`, name);
const words = {
  MODEL: [stored(1, "code2seq")],
  CLASSIFIER: [stored(1, "treelstm-classes")],
  RETRIEVAL: [stored(2, "retrieval")],
  COMMAND: ["--model-command", modelCommand("echo")],
};
const files = {
  "X.java": classOf("Size"),
  lines: "f();\n",
  "rows.jsonl": '{"code": "int f(int a) { return a; }", "target": 1}\n',
};
const run = (line, more = {}) =>
  treemill(
    line.split(" ").flatMap((word) => ({ ...words, ...more })[word] ?? word),
    { cwd: folder(files) },
  );

test.each([
  ["evaluate MODEL X.java --model-batch 3", "--model-batch goes with --model-command"],
  ["predict MODEL X.java --model-timeout 3", "--model-timeout goes with --model-command"],
  ["evaluate MODEL X.java --names bogus", "--names goes with --transform"],
  ["evaluate MODEL X.java --transform rename-variable --names bogus", 'There are no names "bogus"'],
  ["evaluate MODEL X.java --transform insert-log --beam 2", "--beam does not go with --transform"],
  ["evaluate MODEL X.java --task generation", "--task goes with --model-command"],
  ["evaluate MODEL X.java --label docstring", "This one knows its own label"],
  ["evaluate MODEL X.java --language python", "The model reads java, and not py"],
  ["predict MODEL X.java --column code=func", "--column is for a table"],
  ["predict MODEL rows.jsonl --column code=typo", 'no column "typo"'],
  ["predict MODEL X.java --set split=file", "--set would do nothing for split"],
  ["evaluate MODEL X.java --metric auc", "auc is only for classification"],
  ["predict MODEL X.java -o new/", "is not a plain file"],
  ["predict CLASSIFIER X.java --beam 2", "--beam does nothing"],
  ["embed RETRIEVAL lines --backend wasm", "--backend does nothing"],
  ["evaluate X.java COMMAND --backend nonsense", "--backend does nothing"],
  ["predict X.java COMMAND --attention 2", "--attention does nothing"],
  ["predict X.java COMMAND --beam 2", "--beam does nothing"],
  ["predict lines COMMAND --as-mined", "--as-mined is for source"],
  ["predict lines COMMAND --set encoding=latin1", "--set changes how code is mined"],
  ["predict lines COMMAND --column input=code", "has no header"],
  ["evaluate rows.jsonl COMMAND", "--task classification or --task generation"],
  ["attack rows.jsonl COMMAND", "--task classification or --task generation"],
  ["attack rows.jsonl COMMAND --task classification --threshold 0.2", "--threshold does nothing"],
  ["attack X.java COMMAND --key-share 0.2", "--key-share goes with --search key-features"],
  ["attack X.java COMMAND --names random --names-from X.java", "--names-from goes with"],
  ["transform X.java -o out --kind insert-log --swallow", "--swallow goes with insert-try-catch"],
  ["transform X.java -o out --kind rename-variable --private-only", "--private-only goes with rename-method"],
  ["transform X.java -o out --kind insert-log --seed 3", "--seed goes with --sites random"],
  ["audit --train rows.jsonl --test rows.jsonl --holdout val", "go with a mined dataset"],
])("%s is refused", (line, message) => {
  expect(run(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("what a dataset says itself is refused", async () => {
  const DATA = [(await workspace()).dataset];
  for (const [flags, message] of [
    ["--set encoding=latin1", "--set changes how code is mined"],
    ["--column code=func", "--column is for a table"],
    ["--label docstring", "has its own label"],
    ["--references lines", "has its own references"],
  ])
    expect(run(`evaluate DATA COMMAND ${flags}`, { DATA })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
});

test("--holdout picks the same samples for a saved model and a command, in every command", () => {
  const json = (line) => JSON.parse(run(`${line} --json`, { SOURCE: [examples] }).stdout);
  for (const model of ["MODEL", "COMMAND"]) {
    expect(json(`evaluate ${model} SOURCE --holdout test`)).toMatchObject({ holdout: "test", samples: 2 });
    expect(json(`evaluate ${model} SOURCE --transform insert-log`)).toMatchObject({ holdout: "test", samples: 2 });
    expect(json(`predict ${model} SOURCE --holdout test --as-mined`).predictions).toHaveLength(2);
    expect(json(`embed ${model} SOURCE --holdout test --as-mined`).vectors).toHaveLength(2);
    expect(json(`attack ${model} SOURCE --holdout test --budget 1`).samples).toHaveLength(2);
    expect(json(`reduce ${model} SOURCE --holdout test --budget 1`).samples).toBe(2);
  }
});
