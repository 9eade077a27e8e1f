import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { defineFilter, defineLabel, defineLineStorage, openParser } from "../../src/index.js";
import { examples, folder, mined, root, treemill } from "../support.js";

const plugin = (source, name = "plugin.mjs") => [join(folder({ [name]: source }), name)];
const files = {
  "A.java": "class A { int getX() { return getX(); } String name(int a, int b) { return s; } A() { f(); } }",
};

test("the example's label, filter and storage", async () => {
  const { files: written, counts } = await mined(files, {
    plugins: [join(root, "examples/plugins/return-types.js")],
    label: "Return Type",
    filters: [{ name: "by parameter count", most: 1 }],
    storage: "node types",
  });
  expect(written["java/data/types.txt"]).toMatch(/^int method_declaration integral_type .* argument_list\n$/);
  expect(counts.samples.dropped).toEqual({ "by parameter count": 1, "no label": 1 });
});

test("steps run in the workers, and a storage may have both phases", async () => {
  const plugins = plugin(`
    import { isMainThread } from "node:worker_threads";
    import { defineLabel, defineStorage, storedToken } from ${JSON.stringify(pathToFileURL(join(root, "dist/index.js")))};
    export default [
      defineLabel({ name: "thread", description: "", unit: "function",
        label: () => ({ label: isMainThread ? "onMain" : "inWorker", normalize: true, mask: "all" }) }),
      defineStorage({ name: "census", description: "",
        encoder: () => {
          let masks = 0;
          return {
            encode(sample, out) {
              out.text(sample.label + "\\n");
              masks += sample.tree.root.leaves().filter((leaf) => storedToken(sample, leaf.index) === "METHOD_NAME").length;
            },
            dictionary: () => masks,
          };
        },
        writer: (options, output) => {
          let total = 0;
          return {
            write(chunk, holdout) { total += chunk.dictionary; output.append(holdout + "/labels.txt", chunk.bytes); },
            finish: () => output.append("masks.txt", String(total)),
          };
        } }),
    ];`);
  const { files: written } = await mined(examples, { plugins, label: "thread", storage: "census", numOfThreads: 2 });
  expect(written["java/val/labels.txt"]).toBe("in|worker\nin|worker\n");
  expect(written["java/masks.txt"]).toBe("18");
});

test("a CommonJS plugin may take a built-in step's name", async () => {
  const plugins = plugin(
    'module.exports = { kind: "label", name: "file name", unit: "file", label: () => "own, label" };',
    "p.cjs",
  );
  expect(await (await mined(files, { plugins, label: "file name" })).labels()).toEqual(["own%2C%20label"]);
});

test.each([
  ["export const x = 1;", 2, /exports no step/],
  ["export const = ;", 2, /cannot be loaded/],
  [
    'export default { f: { kind: "filter", name: "f", options: (z) => z.object({}), keep: () => true } };',
    2,
    /plain object of schemas/,
  ],
  ['export default { kind: "filter", name: "f" };', 2, /needs a function keep/],
  [
    'export default { kind: "filter", name: "f", options: (z) => ({ n: z.int() }), keep: () => true };',
    2,
    /"n" is required/,
  ],
  [
    'export default { kind: "filter", name: "f", keep() { throw new Error("oops"); } };',
    1,
    /filter "f" failed on A.java:1:15: oops/,
  ],
  ['export default { kind: "filter", name: "f", keep: async () => false };', 1, /must not be async/],
  ['export default { kind: "filter", name: "f", keep: () => process.exit(3) };', 1, /worker.*A.java/],
])("%s", async (source, exitCode, message) => {
  await expect(mined(files, { plugins: plugin(source), filters: ["f"] })).rejects.toMatchObject({
    exitCode,
    message: expect.stringMatching(message),
  });
});

test("a line with a break in it would shift every later sample, and stops the run", async () => {
  const plugins = plugin('export default { kind: "storage", name: "s", file: "s.txt", line: () => "a\\nb" };');
  await expect(mined(files, { plugins, storage: "s" })).rejects.toThrow(/one line/);
});

test("a plugin may be an ESM-only package, and its transforms run once", () => {
  const cwd = folder({
    ...files,
    "node_modules/steps/package.json": '{ "type": "module", "exports": { ".": { "import": "./steps.js" } } }',
    "node_modules/steps/steps.js": `export const label = { kind: "label", name: "half", unit: "file",
      options: (z) => ({ of: z.number().transform((whole) => whole / 2) }), label: (_, { of }) => String(of) };`,
  });
  const settings = ["plugins=steps", "label={name: half, of: 8}"].flatMap((setting) => ["--set", setting]);
  expect(treemill(["mine", "A.java", "-o", "out", ...settings], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, "out/java/data/path_contexts.c2s"), "utf8")).toMatch(/^4 /);
});

const getters = defineFilter({ name: "getters", description: "", keep: (sample) => sample.label.startsWith("get") });
const arity = defineLabel({
  name: "arity",
  description: "",
  unit: "function",
  label({ function: info }) {
    return `takes${info.parameters.length}`;
  },
});
const shouted = defineLineStorage({
  name: "shouted",
  description: "",
  file: "out.txt",
  line: ({ label }) => label.toUpperCase(),
});

test.each([
  ["a filter", { filters: [getters] }, { filters: ["getters"] }, /^get\|x [^\n]*\n$/],
  ["a bare function", { filters: [({ label }) => label === "name"] }, { filters: ["my filter"] }, /^name [^\n]*\n$/],
  ["a filter among the plugins", { plugins: [getters] }, { filters: ["getters"] }, /^get\|x [^\n]*\n$/],
  ["a label", { label: arity }, { label: "arity" }, /^takes0 .*\ntakes2 .*\ntakes0 .*\n$/],
  ["a storage", { storage: shouted }, { storage: "shouted" }, /^GET\|X\nNAME\n$/],
])("%s in place of a name is refused with a plugin file that works", async (_, inline, named, data) => {
  const { exitCode, message } = await mined(files, inline).catch((error) => error);
  expect(exitCode).toBe(2);
  const [[key, name]] = Object.entries(named);
  expect(message).toContain(`{ plugins: ["plugin.mjs"], ${key}: ${JSON.stringify(name)} }`);
  const [source] = /^export default[^]*^};$/m.exec(message);
  const { files: written } = await mined(files, { plugins: plugin(source), ...named });
  expect(written["java/data/out.txt"] ?? written["java/data/path_contexts.c2s"]).toMatch(data);
});

test("a parser in place of a name is refused with the ways to name one", async () => {
  const parser = await openParser("tree_sitter", "java");
  await expect(mined(files, { parser }).finally(() => parser.close())).rejects.toThrow(
    /^parser: give a parser by its name.*name: "antlr", grammar.*name: "foreign", command[^\n]*$/,
  );
});

test("a script that Node reads under --input-type can mine", () => {
  const script = `import { mine } from ${JSON.stringify(pathToFileURL(join(root, "dist", "index.js")))};
    const { manifest } = await mine(${JSON.stringify({ input: examples, outputDir: join(folder(), "out") })});
    console.log(String(manifest.counts.samples.written));`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(stdout, stderr).toBe("13\n");
});
