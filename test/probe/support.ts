import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { CommandModel } from "../../src/index.js";
import { folder, root } from "../support.js";

const script = join(root, "test", "fixtures", "adapters", "model.mjs");

export const modelCommand = (mode) => `"${process.execPath}" "${script}" ${mode}`;

export const jsonLines = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** With what it has been asked. */
export function commandModel(mode, options) {
  const log = join(folder(), "requests");
  const model = new CommandModel([process.execPath, script, mode, log], options);
  onTestFinished(() => model.close());
  return { model, requests: () => jsonLines(log), inputs: () => jsonLines(log).flatMap(({ inputs }) => inputs) };
}

export const fileOf = (name, content) => join(folder({ [name]: content }), name);

export const tableOf = (rows) => fileOf("rows.jsonl", rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
