import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadModel, train } from "../../src/index.js";
import { folder } from "../support.js";
import { cpuBackend, isBackendSkipped, tensorflowBackend } from "./backend-support.js";
import { classOf, quick, workspace } from "./corpus.js";
import { read, readJson } from "./trained.js";

test.each([cpuBackend, "wasm"])(
  "on %s, the weights and the answers do not depend on the number of threads",
  async (backend) => {
    const { dataset, scratch } = await workspace();
    const inputs = Array.from({ length: 300 }, (_, at) => classOf(`Field${at}`, ["get"]));
    onTestFinished(() => void vi.unstubAllEnvs());
    const results = [];
    for (const threads of ["1", "3"]) {
      vi.stubEnv("TREEMILL_THREADS", threads);
      await train(dataset, join(scratch, threads), quick("transformer", { backend, dropout: 0.1 }));
      const model = await loadModel(join(scratch, threads), { backend });
      const weights = read(join(scratch, threads), "weights.safetensors").toString("base64");
      results.push({ weights, answers: await model.predict(inputs), vectors: await model.embed(inputs) });
      await model.close();
    }
    expect(results[1]).toEqual(results[0]);
  },
);

test("a batch gives the same step in any number of parts, and on a backend that takes it whole", async () => {
  const { dataset, out } = await workspace();
  const lossesWith = async (options) => {
    const { history } = await train(dataset, out, quick("transformer", { dropout: 0, wordDropout: 0, ...options }), {
      force: true,
    });
    return history.flatMap(({ trainLoss, valLoss }) => [trainLoss, valLoss]);
  };
  const expected = (await lossesWith({ batchParts: 1 })).map((loss) => expect.closeTo(loss, 2));
  expect(await lossesWith({ batchParts: 3 })).toEqual(expected);
  if (!isBackendSkipped(tensorflowBackend)) expect(await lossesWith({ backend: tensorflowBackend })).toEqual(expected);
});

test("words are counted alike on any number of threads, and a class has one spelling", async () => {
  const letters = (number) => String(number).replace(/\d/g, (digit) => "abcdefghij"[digit]);
  const row = (at) =>
    JSON.stringify({
      input: `w${letters((at * 7919) % 1201)} v${letters(at % 13)} u${letters(at)}`,
      target: ["1", "0.0", "1.0", "x"][at % 4],
    });
  const rows = (from, count) => Array.from({ length: count }, (_, at) => row(from + at)).join("\n");
  const scratch = folder({ "train.jsonl": rows(0, 6100), "val.jsonl": rows(7000, 8) });
  onTestFinished(() => void vi.unstubAllEnvs());
  const [found, warnings] = [[], []];
  for (const threads of ["1", "3"]) {
    vi.stubEnv("TREEMILL_THREADS", threads);
    const stopper = new AbortController();
    const options = {
      validation: join(scratch, "val.jsonl"),
      signal: stopper.signal,
      onStart: () => stopper.abort("stop"),
      onWarning: (message) => warnings.push(message),
    };
    const config = quick("transformer", { task: "classification", minWordCount: 6 });
    await expect(train(join(scratch, "train.jsonl"), join(scratch, threads), config, options)).rejects.toBe("stop");
    found.push(readJson(join(scratch, threads), "vocabularies.json"));
  }
  expect(found[1]).toEqual(found[0]);
  expect(found[0].labels).toEqual(["1", "0", "x"]);
  // The 13 that begin with v, and the 95 of the others that are in six rows.
  expect(found[0].words).toHaveLength(108);
  expect(warnings).toEqual([]);
});
