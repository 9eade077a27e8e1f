// Small tasks for pretrained models, all cut from the Maven corpus. Their functions are short, to suit a CPU.
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Random } from "../../src/core/random.js";
import { MANIFEST_FILE } from "../../src/dataset/manifest.js";
import { openDataset } from "../../src/dataset/open-dataset.js";
import { labelText } from "../../src/metrics/label-text.js";
import { getMavenCorpus } from "../maven-corpus.js";
import { measure, treemill } from "../measure.js";

const HOLDOUTS = ["train", "val", "test"] as const;
type Holdout = (typeof HOLDOUTS)[number];
type Counts = Readonly<Record<Holdout, number>>;

interface Method {
  readonly path: string;
  readonly code: string;
  readonly label: string;
}

function drawn<Item>(items: readonly Item[], count: number): Item[] {
  const order = new Random(0, "fine-tuning").shuffle(Int32Array.from(items.keys()));
  return Array.from(order.subarray(0, count), (at) => items[at]);
}

function groupsOf(methods: readonly Method[], keyOf: (method: Method) => string): Method[][] {
  const groups = new Map<string, Method[]>();
  for (const method of methods) if (!groups.get(keyOf(method))?.push(method)) groups.set(keyOf(method), [method]);
  return [...groups.values()];
}

/** Of so many files of each holdout. */
async function mined(folder: string, files: Counts, label: string, maxTreeSize: number): Promise<string> {
  if (existsSync(join(folder, MANIFEST_FILE))) return folder;
  const [corpus, source] = [await getMavenCorpus(), `${folder}-source`];
  for (const holdout of HOLDOUTS) {
    const names = readdirSync(join(corpus, holdout), { recursive: true, encoding: "utf8" });
    for (const name of drawn(names.filter((own) => own.endsWith(".java")).sort(), files[holdout])) {
      mkdirSync(dirname(join(source, holdout, name)), { recursive: true });
      copyFileSync(join(corpus, holdout, name), join(source, holdout, name));
    }
  }
  const filters = [
    "no constructors",
    "no blank functions",
    { name: "by annotations", annotations: ["Override"] },
    { name: "by tree size", maxTreeSize },
  ];
  const config = `${folder}.yaml`;
  writeFileSync(config, JSON.stringify({ label, filters, storage: "tokens", deduplicate: "exact" }));
  await measure([...treemill, "mine", config, source, "-o", folder, "--force"]);
  return folder;
}

async function methodsOf(dataset: string, holdout: Holdout): Promise<Method[]> {
  const methods: Method[] = [];
  for await (const { code = "", label, metadata } of openDataset(dataset).samples({ holdout }))
    methods.push({ path: metadata.path, code, label: labelText(label) });
  return methods;
}

async function table(file: string, rowsOf: (holdout: Holdout) => object[] | Promise<object[]>): Promise<string> {
  const lines: string[] = [];
  for (const holdout of HOLDOUTS)
    for (const row of await rowsOf(holdout)) lines.push(`${JSON.stringify({ ...row, holdout })}\n`);
  writeFileSync(file, lines.join(""));
  return file;
}

export const names = (folder: string): Promise<string> =>
  mined(join(folder, "names"), { train: 600, val: 60, test: 200 }, "function name", 30);

export const descriptions = (folder: string): Promise<string> =>
  mined(join(folder, "descriptions"), { train: 1700, val: 150, test: 900 }, "docstring", 35);

const manyNames = (folder: string): Promise<string> =>
  mined(join(folder, "many-names"), { train: 4000, val: 1200, test: 2000 }, "function name", 35);

/** Which of the eight training projects a method is from. A file's methods share a holdout. */
export async function projects(folder: string): Promise<string> {
  const methods = await methodsOf(await manyNames(folder), "train");
  const files = drawn(
    groupsOf(methods, ({ path }) => path),
    Infinity,
  );
  const [first, second] = [files.length / 10, (3 * files.length) / 10];
  const parts = { val: files.slice(0, first), test: files.slice(first, second), train: files.slice(second) };
  const counts: Counts = { train: 1500, val: 200, test: 600 };
  return table(join(folder, "projects.jsonl"), (holdout) =>
    drawn(parts[holdout].flat(), counts[holdout]).map(({ code, path }) => ({ code, label: path.split("/")[1] })),
  );
}

/** Each method with its own description, and with that of the next method in its file. */
export async function matches(folder: string): Promise<string> {
  const dataset = await descriptions(folder);
  const counts: Counts = { train: 1000, val: 100, test: 300 };
  return table(join(folder, "matches.jsonl"), async (holdout) => {
    const withOthers = groupsOf(await methodsOf(dataset, holdout), ({ path }) => path).flatMap((file) =>
      file.map((own, at) => ({ ...own, other: file[(at + 1) % file.length].label })),
    );
    const usable = withOthers.filter(({ label, other }) => label !== other);
    return drawn(usable, counts[holdout]).flatMap(({ code, label, other }) => [
      { text1: label, text2: code, label: 1 },
      { text1: other, text2: code, label: 0 },
    ]);
  });
}

/** Methods of one name, which is masked, stand for clones. Each of a class is from another file. */
export async function namesakes(folder: string): Promise<string> {
  const dataset = await manyNames(folder);
  const classes: Counts = { train: 250, val: 40, test: 100 };
  return table(join(folder, "namesakes.jsonl"), async (holdout) => {
    const groups = groupsOf(await methodsOf(dataset, holdout), ({ label }) => label)
      .map((group) => groupsOf(group, ({ path }) => path).map(([first]) => first))
      .filter(({ length }) => length >= 3);
    return drawn(groups, classes[holdout]).flatMap((group) =>
      drawn(group, 8).map(({ code, label }) => ({ code, label })),
    );
  });
}
