// What a run of training left.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate, loadModel } from "../../src/index.js";
import { cpuBackend } from "./backend-support.js";

export const read = (model, file) => readFileSync(join(model, file));
export const readJson = (model, file) => JSON.parse(read(model, file));
export const logOf = (model) =>
  String(read(model, "log.jsonl"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export async function evaluated(out, dataset, options, backend = cpuBackend) {
  const model = await loadModel(out, { backend });
  return evaluate(model, dataset, options).finally(() => model.close());
}
