// What every command that takes -o promises. The commands come from --help, so a new one fails here until it has a recipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { Output } from "../../src/runtime/output/output.js";
import { classOf, sources } from "../models/corpus.js";
import { jsonLines, modelCommand } from "../probe/support.js";
import { bin, contents, folder, root, treemill } from "../support.js";

const echo = ["--model-command", modelCommand("echo")];
const pairs = ["a b c d", "e f g h", "i j k l"].map((text) => `${JSON.stringify({ input: text, reference: text })}\n`);

/**
 * `input` is a file that the command reads. `written` is a file that it writes, for the output `out`, which is a folder
 * unless that is the file itself.
 */
const recipes = {
  mine: { args: ["src", "--threads", "1"], input: "src/train/a/Size.java", written: "out/skipped.jsonl" },
  merge: { args: ["shards"], input: "shards/shard-0-of-1/shard.json", written: "out/skipped.jsonl" },
  train: { args: ["pairs.jsonl", "--model", "retrieval"], input: "pairs.jsonl", written: "out/examples.jsonl" },
  evaluate: { args: ["model", "data"], input: "model/model.json", written: "out" },
  predict: { args: ["model", "X.java"], input: "X.java", written: "out" },
  embed: { args: ["model", "X.java"], input: "X.java", written: "out" },
  score: {
    args: ["--predictions", "answers.txt", "--references", "ref.txt", "--metric", "f1"],
    input: "ref.txt",
    written: "out",
  },
  audit: {
    args: ["--train", "pairs.jsonl", "--test", "pairs.jsonl"],
    input: "pairs.jsonl",
    written: "out/samples.jsonl",
  },
  transform: { args: ["X.java", "--kind", "rename-parameter"], input: "X.java", written: "out/X.java" },
  reduce: { args: ["X.java", ...echo], input: "X.java", written: "out/samples.jsonl" },
  attack: { args: ["X.java", ...echo], input: "X.java", written: "out/samples.jsonl" },
  compare: { args: ["study.yaml"], input: "study.yaml", written: "out/report.json" },
  export: { args: ["data", "--to", "code2seq"], input: "data/manifest.json", written: "out.train.c2s" },
};

const helps = {};
const helpOf = (command) => (helps[command] ??= treemill([command, "--help"]).stdout);
let template;

beforeAll(() => {
  template = mkdtempSync(join(tmpdir(), "treemill-test-"));
  const files = {
    ...Object.fromEntries(Object.entries(sources).map(([name, code]) => [`src/${name}`, code])),
    "X.java": classOf("Size", ["set"]),
    "pairs.jsonl": pairs.join(""),
    "answers.txt": "a b\n",
    "ref.txt": "a c\n",
    "study.yaml": stringify({ inputDir: "src", parsers: ["tree_sitter", "chevrotain"], models: [], numOfThreads: 1 }),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(template, name)), { recursive: true });
    writeFileSync(join(template, name), content);
  }
  cpSync(join(root, "test", "fixtures", "model-format-1", "code2seq"), join(template, "model"), { recursive: true });
  for (const args of ["mine src -o data --threads 1", "mine src -o shards --threads 1 --shard 0/1"]) {
    const { status, stderr } = treemill(args.split(" "), { cwd: template });
    expect(status, stderr).toBe(0);
  }
});
afterAll(() => rmSync(template, { recursive: true }));

function workplace() {
  const cwd = folder();
  cpSync(template, cwd, { recursive: true, preserveTimestamps: true });
  return cwd;
}

function expectRefusal(cwd, args, message) {
  const before = contents(cwd, []);
  const { status, stderr } = treemill(args, { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(contents(cwd, [])).toEqual(before);
}

test("every command that takes -o has a recipe", () => {
  const commands = [
    ...treemill(["--help"])
      .stdout.split("Commands:")[1]
      .matchAll(/^ {2}([a-z-]+)/gm),
  ].map(([, name]) => name);
  const writers = commands.filter(
    (name) => !["help", "huggingface"].includes(name) && /^ +-o, --output/m.test(helpOf(name)),
  );
  expect(writers.sort()).toEqual(Object.keys(recipes).sort());
});

describe.each(Object.entries(recipes))("%s", (command, { args, input, written }) => {
  const line = (output = "out") => [
    command,
    ...args,
    "-o",
    output,
    ...(helpOf(command).includes("--force") ? ["--force"] : []),
  ];
  const place = (cwd) => (mkdirSync(dirname(join(cwd, written)), { recursive: true }), join(cwd, written));

  test("refuses to write over what it reads, through links too", () => {
    for (const link of [symlinkSync, linkSync]) {
      const cwd = workplace();
      link(join(cwd, input), place(cwd));
      expectRefusal(cwd, line(), /overlaps the input|is in the way/);
    }
    if (command !== "export") expectRefusal(workplace(), line(input), /overlaps the input|is in the way|is a file/);
  });

  test("leaves a user's file alone, with --force too", () => {
    const cwd = workplace();
    writeFileSync(place(cwd), '{"id": "mine", "note": "a week of work"}\n');
    expectRefusal(cwd, line(), /is in the way/);
  });

  test("replaces its own result, and keeps out a second writer", async () => {
    const cwd = workplace();
    const again = line();
    for (let run = 0; run < 2; run++) {
      const { status, stderr } = treemill(again, { cwd });
      expect(status, stderr).toBe(0);
    }
    expect(statSync(join(cwd, written)).isFile()).toBe(true);
    expect(Object.keys(contents(cwd, [])).filter((name) => name.includes("treemill-unfinished"))).toEqual([]);

    const kind = { noun: "anything", marker: "absent", recognizes: () => true };
    const path = join(cwd, command === "export" ? "out.dict.c2s" : "out");
    const other = Output[statSync(path).isFile() ? "file" : "folder"](path, kind, { inputs: [], force: true });
    await other.hold(async () => {
      const { status, stderr } = treemill(again, { cwd });
      expect([status, stderr]).toEqual([2, expect.stringContaining("Another run is writing")]);
    });
  });
});

test.each([
  ["score --predictions answers.txt --references ref.txt --metric f1 -o ref.txt", "ref.txt"],
  ["predict model X.java -o X.java", "X.java"],
  ["embed model X.java -o X.java", "X.java"],
  ["evaluate model data -o model/model.json", "model.json"],
  ["evaluate model data -o model/log.jsonl", "log.jsonl"],
  ["evaluate model data -o data/java/test/metadata.jsonl", "metadata.jsonl"],
  ["predict model src -o src/New.java", "src"],
  ["transform src --kind insert-log -o src/changed", "src"],
])("%s is refused", (line, input) => {
  expectRefusal(workplace(), line.split(" "), new RegExp(`overlaps the input \\S*${input}`));
});

test("an earlier output that has become an input is not replaced", () => {
  const cwd = workplace();
  expect(treemill(["evaluate", "model", "data", "-o", "kept.jsonl"], { cwd }).status).toBe(0);
  const flags = ["--column", "input=prediction", "--metric", "f1", "-o", "kept.jsonl"];
  expectRefusal(cwd, ["evaluate", "kept.jsonl", ...echo, ...flags], /overlaps the input/);
  expect(treemill("transform X.java --kind insert-log -o changed".split(" "), { cwd }).status).toBe(0);
  expectRefusal(cwd, "transform changed --kind insert-log -o changed --force".split(" "), /overlaps the input/);
});

test("a user's matrix is not taken for vectors, nor are predictions", () => {
  const cwd = workplace();
  for (const args of ["embed model X.java -o v.npy", "embed model X.java -o v.npy", "predict model X.java -o p.jsonl"])
    expect(treemill(args.split(" "), { cwd }).status).toBe(0);
  // As NumPy spells its header.
  const matrix = readFileSync(join(cwd, "v.npy"), "latin1").replace(")}  ", "), }");
  writeFileSync(join(cwd, "own.npy"), matrix, "latin1");
  writeFileSync(join(cwd, "own.ids.txt"), "a\n");
  rmSync(join(cwd, "v.npy"));
  for (const output of ["own.npy", "v.npy", "p.jsonl"])
    expectRefusal(cwd, ["embed", "model", "X.java", "-o", output], /is in the way/);
});

test("predictions that the user has annotated are the user's", () => {
  const cwd = workplace();
  const args = ["evaluate", "model", "data", "-o", "kept.jsonl"];
  expect(treemill(args, { cwd }).status).toBe(0);
  const lines = jsonLines(join(cwd, "kept.jsonl")).map((line) => `${JSON.stringify({ ...line, note: "mine" })}\n`);
  writeFileSync(join(cwd, "kept.jsonl"), lines.join(""));
  expectRefusal(cwd, args, /is in the way/);
});

test("two runs of embed with one output leave one whole file", async () => {
  const rows = (name) => Array.from({ length: 20_000 }, (_, at) => `${name}(${at});\n`).join("");
  const cwd = folder({ one: rows("f"), two: rows("g") });
  const runs = ["one", "two"].map((name) =>
    spawn(process.execPath, [bin, "embed", name, ...echo, "-o", "v.jsonl"], { cwd }),
  );
  const statuses = (await Promise.all(runs.map((run) => once(run, "close")))).map(([status]) => status);
  expect([
    [0, 0],
    [0, 2],
  ]).toContainEqual(statuses.sort());
  const ids = jsonLines(join(cwd, "v.jsonl")).map(({ id }) => id.split("#")[0]);
  expect([ids.length, new Set(ids).size]).toEqual([20_000, 1]);
});

test("a run that fails leaves the earlier result whole", () => {
  const cwd = folder({ lines: Array.from({ length: 40 }, (_, at) => `f(${at});\n`).join("") });
  const run = (mode) => treemill(["embed", "lines", "--model-command", modelCommand(mode), "-o", "v.npy"], { cwd });
  expect(run("echo").status).toBe(0);
  const whole = readFileSync(join(cwd, "v.npy"));
  expect(run("crash")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("so far are in v.npy.treemill-unfinished"),
  });
  expect(readFileSync(join(cwd, "v.npy"))).toEqual(whole);
  expect(readFileSync(join(cwd, "v.npy.treemill-unfinished", "v.npy"), "latin1")).toContain("'shape': (32, 2)");
  expect(run("echo").status).toBe(0);
  expect(existsSync(join(cwd, "v.npy.treemill-unfinished"))).toBe(false);
});
