import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { mine } from "../../src/index.js";
import { tarGz, zip } from "../archives.js";
import { csv, bin, folder } from "../support.js";

export const EVERY_STORAGE = ["code2seq", "code2vec", "json AST", "csv AST", "dot AST", "tokens", "parquet"];
/** `dot AST` has a file for each sample, which is slow. */
export const MOST_STORAGES = EVERY_STORAGE.filter((name) => name !== "dot AST");

const word = (number) =>
  [...number.toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join("");

/** A batch has 128 of them. There are new tokens all the way, exact and near copies far apart, and broken files. */
export function sourceAt(at) {
  if (at % 211 === 5) return `class C${at} { void broken( { int = ; } }`;
  const like = at % 9 === 0 ? at % 90 : at;
  const [name, value] = [word(like), word(7 * like + 1)];
  const body = `int ${value} = ${name} ${"+-*"[like % 3]} ${like}; if (${value} > ${name}) log("${name}", ${value});`;
  return `class C${at} { int get${name.toUpperCase()}(int ${name}) { ${body} return ${value}${at % 18 === 9 ? " + 1" : ""}; } }`;
}

export function corpusOf(count, folderOf = (at) => `p${at % 13}`) {
  const java = Array.from({ length: count }, (_, at) => [`${folderOf(at)}/C${at}.java`, sourceAt(at)]);
  const python = [0, 1, 2].map((at) => [
    `${folderOf(at)}/m${at}.py`,
    `def add_${word(at)}(x):\n    return x + ${at}\n`,
  ]);
  return Object.fromEntries([...java, ...python]);
}

const holdoutOf = (at) => ["train", "val", "train", "test"][at % 4];
const inHoldouts = (count) => corpusOf(count, (at) => `${holdoutOf(at)}/p${at % 13}`);
const rowsOf = (count) =>
  Array.from({ length: count }, (_, at) => ({ code: sourceAt(at), project: `p${at % 13}`, language: "java" }));
const saved = (name, content) => join(folder({ [name]: content }), name);

/** Each gives a config's `input`. */
export const inputKinds = {
  folder: (count) => folder(corpusOf(count)),
  "folder with holdouts": (count) => folder(inHoldouts(count)),
  zip: async (count) => saved("corpus.zip", await zip(corpusOf(count))),
  "tar with holdouts": async (count) => saved("corpus.tar.gz", await tarGz(inHoldouts(count))),
  csv: (count) => saved("rows.csv", csv(rowsOf(count))),
  "jsonl with holdouts and a bad row": (count) => {
    const lines = rowsOf(count).map((row, at) => (at === 300 ? "{" : JSON.stringify({ ...row, part: holdoutOf(at) })));
    return { path: saved("rows.jsonl", lines.join("\n")), holdout: "part" };
  },
  parquet: (count) => {
    const columnData = ["code", "project", "language"].map((name) => ({
      name,
      data: rowsOf(count).map((row) => row[name]),
    }));
    return saved("rows.parquet", Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 100 })));
  },
  "files, an archive and a table": async (count) => [
    folder(corpusOf(count / 3)),
    saved("One.java", sourceAt(1)),
    await inputKinds.zip(count / 3),
    saved("rows.json", JSON.stringify(rowsOf(count / 3))),
  ],
};

/** The digest of every file under a folder, and all of the manifest that does not tell where or how it was made. */
export function datasetIn(path) {
  const names = readdirSync(path, { recursive: true }).filter((name) => statSync(join(path, name)).isFile());
  const digestOf = (name) =>
    createHash("sha256")
      .update(readFileSync(join(path, name)))
      .digest("hex");
  const manifest = JSON.parse(readFileSync(join(path, "manifest.json"), "utf8"));
  const config = { ...manifest.config, input: undefined, outputDir: undefined, numOfThreads: undefined };
  return {
    ...Object.fromEntries(names.map((name) => [name, digestOf(name)])),
    "manifest.json": { ...manifest, config },
  };
}

export async function plainDataset(config) {
  const outputDir = folder();
  await mine({ ...config, outputDir });
  return datasetIn(outputDir);
}

/** Options that stop a run once it has mined this many sources. */
export function stoppingAfter(count, options = {}) {
  const controller = new AbortController();
  return { signal: controller.signal, onProgress: ({ files }) => files >= count && controller.abort(), ...options };
}

/** Starts the command. The promise has its process as `child`. */
export function started(args, options = {}) {
  const child = spawn(process.execPath, [bin, ...args], { stdio: ["ignore", "ignore", "pipe"], ...options });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  return Object.assign(
    once(child, "close").then(([status, signal]) => ({ status, signal, stderr })),
    { child },
  );
}
