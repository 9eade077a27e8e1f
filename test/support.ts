import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { format } from "fast-csv";
import { onTestFinished } from "vitest";
import { mine, openDataset, show } from "../src/index.js";

export const root = join(import.meta.dirname, "..");
export const bin = join(root, "bin", "treemill.js");
export const examples = join(root, "examples", "java");

/** A folder with these files in it, removed when the test ends. */
export function folder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "treemill-test-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** Every file under a folder, by relative path. By default not a dataset's manifest and cards, which name its input. */
export function contents(path, except = ["manifest.json", ...cardsIn(path)]) {
  const names = readdirSync(path, { recursive: true }).filter((name) => statSync(join(path, name)).isFile());
  const kept = names.filter((name) => !except.includes(name)).sort();
  return Object.fromEntries(kept.map((name) => [name, readFileSync(join(path, name), "utf8")]));
}

function cardsIn(path) {
  const manifest = join(path, "manifest.json");
  return existsSync(manifest) ? (readFileSync(manifest, "utf8").match(/[^"]*README\.md(?=")/g) ?? []) : [];
}

/** A list of objects as CSV with a header. */
export function csv(rows, options = {}) {
  const stream = format({ headers: true, ...options });
  const parts = [];
  for (const row of rows) {
    stream.write(row);
    // Node 26 gives one chunk a call.
    for (let part; (part = stream.read()) !== null;) parts.push(part);
  }
  return `${parts.join("")}\n`;
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Mines a folder, or some files, with the real workers. */
export function mined(input, config = {}) {
  return minedFrom(typeof input === "string" ? input : folder(input), config);
}

/** Mines anything that a config's `input` may be. */
export async function minedFrom(input, config = {}) {
  const outputDir = join(folder(), "out");
  const result = await mine({ input, outputDir, numOfThreads: 1, ...config });
  const dataset = openDataset(outputDir);
  return {
    ...result,
    counts: result.manifest.counts,
    files: contents(outputDir),
    skipped: await collect(dataset.skipped()),
    samples: (part) => collect(dataset.samples(part)),
    labels: async (part) => (await collect(dataset.samples(part))).map(({ label }) => label),
  };
}

/** The samples of a source text's functions of one name, without workers. */
export async function shown(source, name, config = {}) {
  const samples = await show(join(folder({ "A.java": source }), "A.java"), { function: name, config });
  return samples.map(({ sample }) => sample);
}

export function tokensOf({ tree }) {
  return tree.root
    .leaves()
    .map((leaf) => leaf.token ?? "<E>")
    .join(" ");
}

export function treemill(args, options = {}) {
  const env = { ...process.env, ...options.env };
  return spawnSync(process.execPath, [bin, ...args], { encoding: "utf8", maxBuffer: 1 << 28, ...options, env });
}

export function isInstalled(program, versionFlag = "--version") {
  return spawnSync(program, [versionFlag]).status === 0;
}
