import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { loadModel, train } from "../../src/index.js";
import { classOf, quick, workspace } from "../models/corpus.js";
import { bin, folder, isInstalled, root, treemill } from "../support.js";

const stored = (name) => join(root, "test", "fixtures", "model-format-1", name);
const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const onWasm = (args, options) => treemill([...args, "--backend", "wasm"], options);
const configFile = (config) => join(folder({ "train.yaml": stringify(config) }), "train.yaml");

test("mine, train, evaluate: results on standard output, and the backend named", async () => {
  const { dataset, out, scratch } = await workspace();
  const config = configFile(quick("code2vec", { epochs: 9, backend: "wasm" }));
  const trained = treemill([
    "train",
    dataset,
    "--config",
    config,
    "--epochs",
    "2",
    "--seed",
    "3",
    "--set",
    "batch size=4",
    "-o",
    out,
    "--json",
  ]);
  expect(trained.status, trained.stderr).toBe(0);
  expect(trained.stderr).toMatch(/^Training code2vec \([\d,]+ parameters\) on wasm[^]*Epoch 2: loss/);
  expect(JSON.parse(trained.stdout)).toMatchObject({
    config: { epochs: 2, seed: 3, batchSize: 4 },
    backend: { name: "wasm" },
  });
  expect(readdirSync(out).sort()).toEqual([
    "checkpoint.safetensors",
    "curves.svg",
    "fingerprints.bin",
    "log.jsonl",
    "model.json",
    "vocabularies.json",
    "weights.safetensors",
  ]);

  const kept = join(scratch, "new", "predictions.jsonl");
  const scored = JSON.parse(onWasm(["evaluate", out, dataset, "-o", kept, "--json"]).stdout);
  expect(Object.keys(scored.metrics)).toEqual(["precision", "recall", "f1", "chrf", "accuracy"]);
  const predictions = jsonLines(readFileSync(kept, "utf8"));
  expect(predictions).toHaveLength(scored.samples);
  expect(predictions.filter(({ reference, prediction }) => reference === prediction)).toHaveLength(
    (scored.metrics.accuracy * scored.samples) / 100,
  );
  expect(onWasm(["evaluate", stored("treelstm-classes"), dataset]).stdout).toMatch(
    /by treelstm on wasm[^]*macro-f1 +mcc +auc +pr-auc[^]*always get\|depth[^]*class +samples/,
  );
});

test("predict prints for people, or JSON with each class's probability", () => {
  const cwd = folder({ "A.java": classOf("Depth", ["isEmpty"]) });
  const { stdout, stderr } = onWasm(["predict", stored("code2seq"), "A.java", "-k", "2", "--attention", "1"], { cwd });
  expect(stdout).toMatch(/^A.java:2 {2}isDepthEmpty\n( +[\d.]+% {2}\S+\n){2} {2}attending to\n.* > .*\(line 2\)\n\n$/);
  // The model is of format 1.
  expect(stderr).toMatch(
    /^Using code2seq on wasm.*\n.*treemill now mines source otherwise.*\nRead 1 function in 1 file/,
  );

  const { predictions, backend } = JSON.parse(
    onWasm(["predict", stored("treelstm-classes"), ".", "--json"], { cwd }).stdout,
  );
  expect(backend.name).toBe("wasm");
  expect(Object.keys(predictions[0].probabilities)).toHaveLength(16);
  expect(predictions[0].probabilities[predictions[0].prediction]).toBe(predictions[0].score);
});

test("embed writes the same vectors as JSONL and as a matrix", ({ skip }) => {
  skip(!isInstalled("python3") && !process.env.CI, "python3 is not installed");
  const cwd = folder({ "src/A.java": classOf("Size"), "src/Bé b.java": classOf("Depth", ["get"]) });
  const lines = jsonLines(onWasm(["embed", stored("treelstm"), "src"], { cwd }).stdout);
  expect(onWasm(["embed", stored("treelstm"), "src", "-o", "out/v.npy"], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "out/v.ids.txt"), "utf8")).toBe(lines.map(({ id }) => `${id}\n`).join(""));

  const reader = `
import array, ast, json
data = open("out/v.npy", "rb").read()
start = 10 + int.from_bytes(data[8:10], "little")
assert data[:8] == b"\\x93NUMPY\\x01\\x00" and start % 64 == 0
print(json.dumps([ast.literal_eval(data[10:start].decode()), list(array.array("f", data[start:]))]))`;
  const [header, values] = JSON.parse(execFileSync("python3", ["-c", reader], { cwd, encoding: "utf8" }));
  expect(header).toEqual({ descr: "<f4", fortran_order: false, shape: [5, 6] });
  expect(values).toEqual(lines.flatMap(({ vector }) => vector.map(Math.fround)));
});

test("a mistake is one message with its exit status", async () => {
  const { dataset, out } = await workspace();
  const env = { TREEMILL_CACHE: folder() };
  for (const [args, status, message] of [
    [
      ["train", dataset, "-o", out, "--model", "code2seq", "--epochs", "many"],
      2,
      '--epochs: epochs: expected a whole number, 1 or more, not "many"',
    ],
    [
      ["train", dataset, "-o", out, "--model", "code2seq", "--backend", "tensorflow"],
      1,
      "not installed. Run `treemill setup tensorflow`",
    ],
    [["predict", dataset, "."], 1, "It is a dataset"],
    [["predict", stored("code2vec"), ".", "--top", "0"], 2, "Expected a whole number, 1 or more"],
    [["evaluate", stored("code2vec"), dataset, "-o", dataset], 2, "is not a plain file"],
  ]) {
    const result = treemill(args, { env });
    expect([result.status, result.stdout], result.stderr).toEqual([status, ""]);
    expect(result.stderr).toContain(message);
    expect(result.stderr).not.toMatch(/^\s+at /m);
  }
  expect(existsSync(out)).toBe(false);
});

test("a run that is killed in its saves, and then interrupted, ends as if it never was", async () => {
  const { dataset, scratch, out } = await workspace();
  // It saves at every step, and its rate does not depend on the number of epochs.
  const config = quick("treelstm", { schedule: "constant", epochs: 4, batchSize: 2, checkpointMinutes: 1e-9 });
  await train(dataset, join(scratch, "whole"), config);
  await train(dataset, out, { ...config, epochs: 1 });

  const args = [bin, "train", dataset, "-o", out, "--resume", "--epochs", "4"];
  for (const [signal, file] of [
    ["SIGKILL", "treemill-draft-weights.safetensors"],
    ["SIGKILL", "treemill-draft-checkpoint.safetensors"],
    ["SIGINT", "checkpoint.safetensors"],
  ]) {
    const child = spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] });
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    const watcher = watch(
      out,
      { recursive: true },
      (_, name) => basename(name) === file && !child.killed && child.kill(signal),
    );
    await once(child, "close");
    watcher.close();
    expect(child.signalCode, stderr).toBe(signal);
    if (signal === "SIGINT") expect(stderr).toContain("Go on with --resume");
    await (await loadModel(out, { backend: "wasm" })).close();
  }
  expect(treemill(args.slice(1)).stdout).toMatch(/Trained treelstm for 4 epochs/);
  const weights = (model) => readFileSync(join(model, "weights.safetensors"));
  expect(weights(out).equals(weights(join(scratch, "whole")))).toBe(true);
  expect(readdirSync(out).sort()).toEqual(readdirSync(join(scratch, "whole")).sort());
});
