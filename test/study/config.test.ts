import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig, loadStudy } from "../../src/index.js";
import { examples, folder, root } from "../support.js";

function load(text) {
  const file = join(folder({ "study.yaml": `${text}\ninputDir: ${examples}\noutputDir: out\n` }), "study.yaml");
  return loadStudy(file);
}

const storageNames = (study) => [study.parsers[0].config.storage].flat().map(({ name }) => name);

test("each parser gets the study's settings, under its own", async () => {
  const study = await load(`
preset: astminer
Compress_Before_Saving: yes
parser: { comments: keep }
parsers:
  - Tree-Sitter
  - { name: antlr, compressBeforeSaving: false, Comments: drop, as: antlr plain }
  - { name: spoon, preset: null, label: file name }`);
  expect(study).toMatchObject({ models: [], seeds: [0], jobs: 1 });
  expect(study.parsers).toMatchObject([
    { name: "tree_sitter", config: { compressBeforeSaving: true, parser: { comments: "keep", punctuation: "keep" } } },
    { name: "antlr plain", config: { compressBeforeSaving: false, parser: { name: "antlr", comments: "drop" } } },
    {
      name: "spoon",
      config: { normalization: "subtokens", label: { name: "file name" }, limits: { maxParseSeconds: 60 } },
    },
  ]);
});

test.each([
  ["", ["json AST"]],
  ["models: [code2seq, treelstm]", ["code2seq", "json AST"]],
  ["models: [code2vec, code2seq, { name: code2seq, as: other }]", ["code2vec", "code2seq"]],
  ["models: [code2vec]\nstorage: code2seq", ["code2seq"]],
  ["models: code2vec", ["code2vec"]],
  ["models: [treelstm, code2seq]\nstorage: csv AST", ["csv AST", "code2seq"]],
])("storages follow from the models: %j", async (text, names) => {
  expect(storageNames(await load(`parsers: [jdt]\n${text}`))).toEqual(names);
});

test("a storage that is written out keeps its options", async () => {
  const study = await load("parsers: [jdt]\nmodels: [code2seq]\nstorage: { length: 5 }");
  expect(study.parsers[0].config.storage).toMatchObject({
    name: "code2seq",
    length: 5,
    maxPathContextsPerEntity: null,
  });
});

test.each([
  ["seeds: [1]", /"parsers" is required/],
  ["parsers: [jdt, jtd]", /:1:16: parsers\[1\]: there is no parser "jtd"/],
  ["parsers: [{ as: x }]", /parsers\[0\]: expected the name of a parser/],
  [
    "parsers: [{ name: jdt, compresBeforeSaving: true }]",
    /:1:24: parsers\[0\]\.compresBeforeSaving: unknown key.*"compressBeforeSaving"/,
  ],
  ["parsers: [{ name: jdt, filters: [by size] }]", /:1:34: parsers\[0\]\.filters\[0\]: there is no filter/],
  ["parsers: [jdt, psi]\nfilters: [by size]", /^[^\n]*:2:11: filters\[0\]: there is no filter[^\n]*$/],
  ["parsers: [jdt]\nparser: { comments: some }", /:2:11: parser\.comments: "some" is not a choice/],
  ["parsers: [{ name: jdt, compressed: true }]", /Did you mean "compressBeforeSaving"/],
  ["parsers: [jdt]\nparser: psi", /names its parsers under "parsers"/],
  ["parsers: [jdt, JDT]", /parsers\[1\]: "jdt" is in the list twice.*as: jdt-2/],
  ["parsers: [jdt, { name: psi, as: JDT }]", /"JDT" is in the list twice/],
  ["parsers: [{ name: jdt, as: ../up }]", /parsers\[0\]\.as: expected letters and digits/],
  ["parsers: [jdt]\nmodles: [code2seq]", /modles: unknown key.*"models"/],
  ["parsers: [jdt]\nmodels: [code2sec]", /models\[0\]: there is no model "code2sec"/],
  ["parsers: [jdt]\nmodels: [{ name: code2seq, epochs: 0 }]", /:2:28: models\[0\]\.epochs: expected a whole number/],
  ["parsers: [jdt]\nmodels: [{ name: code2seq, seed: 2 }]", /lists its seeds once/],
  [
    "parsers: [jdt]\nmodels: [code2seq, { name: code2seq, size: small }]",
    /models\[1\]: "code2seq" is in the list twice/,
  ],
  ["parsers: [jdt]\nseeds: 5", /5 could be a seed or a number of seeds/],
  ["parsers: [jdt]\nseeds: [1, 2, 1]", /1 is in the list twice/],
  [`parsers: [${new Array(41).fill("jdt")}]`, /up to 40 parsers, not 41/],
])("refuses %j", async (text, message) => {
  await expect(load(text)).rejects.toMatchObject({ name: "UsageError", message: expect.stringMatching(message) });
});

test("a study that is given to `mine` points to `compare`", async () => {
  await expect(loadConfig(join(root, "configs/quick-study.yaml"))).rejects.toThrow("treemill compare");
});
