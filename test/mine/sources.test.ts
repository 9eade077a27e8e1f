import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { languages } from "../../src/languages/registry.js";
import { Inputs } from "../../src/inputs/inputs.js";
import { show } from "../../src/mine/show.js";
import { tarGz, zip } from "../archives.js";
import { collect, folder } from "../support.js";

const withFiles = (...names) => folder(Object.fromEntries(names.map((name) => [name, "class A {}"])));
async function findWith(options, ...paths) {
  const usual = { languages, maxFileBytes: 100, encoding: "utf-8", include: [], exclude: [], columns: {} };
  const inputs = await Inputs.open(paths, { ...usual, ...options });
  return { files: await collect(inputs.sources()), ...inputs.leftovers };
}
const find = (...paths) => findWith({}, ...paths);
const placed = ({ files }) => files.map(({ holdout, project, path }) => `${holdout} ${project} ${path}`);

test("three holdout folders, by any of their names, split the dataset", async () => {
  const sources = await find(
    withFiles("Training/p/x/A.java", "validation/B.JAVA", "test/q/C.java", "extra/D.java", "test/notes.txt"),
  );
  expect(placed(sources)).toEqual([
    "train p Training/p/x/A.java",
    "val null validation/B.JAVA",
    "test q test/q/C.java",
  ]);
  expect(sources.skipped).toMatchObject([{ path: "extra/D.java", reason: "outside holdouts" }]);
  expect(sources.otherFiles).toBe(1);
});

test("a project's own test folder is no holdout", async () => {
  const sources = await find(withFiles("main/A.java", "test/B.java"));
  expect(placed(sources)).toEqual(["data main main/A.java", "data test test/B.java"]);
  expect(sources.warnings).toEqual([]);
});

test.each([
  ["train", "test"],
  ["partial-train", "partial-test"],
  ["train-part0", "test-part0"],
])("%s and %s are holdouts, in a folder or as the inputs", async (train, held) => {
  const root = withFiles(`${train}/A.java`, `${held}/B.java`, "README.md");
  const expected = [`train null ${train}/A.java`, `test null ${held}/B.java`];
  expect(placed(await find(root))).toEqual(expected);
  expect(placed(await find(join(root, train), join(root, held)))).toEqual(expected);
});

test("a project's train and test folders, beside its other code, are no holdouts", async () => {
  const sources = await find(withFiles("train/A.java", "test/B.java", "model/C.java"));
  expect(sources.files.map(({ holdout }) => holdout)).toEqual(["data", "data", "data"]);
  expect(sources.warnings).toEqual([expect.stringContaining('goes to "data"')]);
});

test("tables in Hugging Face's partial folders are holdouts", async () => {
  const root = folder({ "partial-train/0.jsonl": '{"code":"a"}', "partial-test/0.jsonl": '{"code":"b"}' });
  const sources = await findWith({ languages: languages.slice(0, 1) }, join(root, "*/0.jsonl"));
  expect(placed(sources)).toEqual(["train null partial-train/0.jsonl#1", "test null partial-test/0.jsonl#1"]);
});

test("with several inputs, paths start with a name that tells them apart", async () => {
  const root = withFiles("a/src/A.java", "b/src/A.java", "lib/x/B.java", "C.java");
  expect(placed(await find(...["lib", "b/src", "a/src", "C.java", "lib/x"].map((name) => join(root, name))))).toEqual([
    "data null C.java",
    "data a/src a/src/A.java",
    "data b/src b/src/A.java",
    "data lib lib/x/B.java",
  ]);
});

test("inputs that are themselves the three holdouts split the dataset", async () => {
  const root = withFiles("train/p/A.java", "val/p/A.java", "test/p/A.java");
  expect(placed(await find(...["test", "train", "val"].map((name) => join(root, name))))).toEqual([
    "train p train/p/A.java",
    "val p val/p/A.java",
    "test p test/p/A.java",
  ]);
});

test("links are followed once, and what cannot be read is listed", async () => {
  const root = withFiles("real/A.java", "x.java/B.java");
  symlinkSync(root, join(root, "real/loop"));
  symlinkSync(join(root, "real"), join(root, "alias"));
  symlinkSync(join(root, "real/A.java"), join(root, "Again.java"));
  symlinkSync(withFiles("C.java"), join(root, "outside"));
  symlinkSync("nowhere", join(root, "Broken.java"));
  symlinkSync("Self.java", join(root, "Self.java"));
  mkdirSync(join(root, "empty.java"));
  spawnSync("mkfifo", [join(root, "Pipe.java")]);
  const { files, skipped } = await find(root);
  expect(files.map(({ path }) => path)).toEqual(["outside/C.java", "real/A.java", "x.java/B.java"]);
  expect(skipped.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    "Broken.java unreadable",
    "Pipe.java unreadable",
    "Self.java unreadable",
  ]);
});

test("a split made of links keeps its names, and a dangling one is listed", async () => {
  const root = withFiles("repos/p/A.java", "repos/q/B.java.in", "train/notes.txt", "test/notes.txt");
  symlinkSync("../repos/p", join(root, "train/p"));
  symlinkSync("../repos/q", join(root, "test/q"));
  symlinkSync("B.java.in", join(root, "repos/q/B.java"));
  symlinkSync("nowhere", join(root, "val"));
  const sources = await find(root);
  expect(placed(sources)).toEqual(["train p train/p/A.java", "test q test/q/B.java"]);
  expect(sources.skipped).toEqual([{ path: "val", reason: "unreadable", message: "it is a broken link" }]);
});

const project = [
  "a/A.java",
  "a/test/ATest.java",
  "b/B.java",
  "b/gen/G.java",
  "test/T.java",
  ".git/x.py",
  "b/node_modules/m/i.js",
];

test.each([
  [{}, "A ATest B G T"],
  [{ exclude: ["test"] }, "A B G"],
  [{ exclude: ["/test/"] }, "A ATest B G"],
  [{ exclude: ["*Test.java", "./b/gen"] }, "A B T"],
  [{ exclude: ["b\\gen"] }, "A ATest B T"],
  [{ include: ["b"] }, "B G"],
  [{ include: ["**/{a,b}/*.java"], exclude: ["A.java"] }, "B"],
  [{ include: ["*.java", "node_modules"] }, "A ATest B G i T"],
])("the patterns %j take %s", async (patterns, names) => {
  const { files, warnings } = await findWith(patterns, withFiles(...project));
  expect(files.map(({ path }) => /(\w+)\.\w+$/.exec(path)[1]).join(" ")).toBe(names);
  expect(warnings).toEqual([]);
});

test("what patterns leave out is counted, and one that matches nothing gets a warning", async () => {
  const { excluded, warnings } = await findWith({ exclude: ["gen", "tset"] }, withFiles(...project));
  expect(excluded).toBe(3);
  expect(warnings).toEqual([expect.stringContaining('"tset" of exclude')]);
});

test("node_modules is read when it is the input, and a pattern names inputs", async () => {
  const root = withFiles(...project);
  expect(placed(await find(join(root, "b/node_modules")))).toEqual(["data m m/i.js"]);
  expect(placed(await find(join(root, "*/?.java")))).toEqual([
    "data null A.java",
    "data null B.java",
    "data null T.java",
  ]);
});

const languagesOf = ({ files }) => files.filter(({ path }) => path.endsWith(".h")).map(({ language }) => language);

test("a header that is not among C++ files is C or C++ by its text, however it is given", async () => {
  const files = { "lib/a.h": "namespace n { int f() { return 1; } }", "lib/b.h": "int f(void);", "lib/c.c": "" };
  const root = folder(files);
  const archives = folder({ "all.zip": await zip(files), "all.tgz": await tarGz(files) });
  const named = [join(root, "lib/a.h"), join(root, "lib/b.h")];
  for (const paths of [[root], [join(root, "lib")], named, [join(archives, "all.zip")], [join(archives, "all.tgz")]])
    expect(languagesOf(await find(...paths))).toEqual(["cpp", "c"]);
  const shown = await Promise.all(named.map((file) => show(file)));
  expect(shown.map(([{ sample }]) => [sample.language, sample.hasSyntaxError])).toEqual([
    ["cpp", false],
    ["c", false],
  ]);
});

test.each([
  ["cpp", "BEGIN_NAMESPACE\r\ntemplate <typename T> T f(T a);"],
  ["cpp", "\ufeffclass API A final : B {\n};"],
  ["cpp", Buffer.from("\ufeffusing namespace a;", "utf16le")],
  ["cpp", "#include <vector>"],
  ["cpp", '#include "a/b.hpp"'],
  ["cpp", "inline void A::f() { }"],
  ["cpp", "#ifdef __cplusplus\n#endif\nstd::string f();"],
  ["c", "#ifdef __cplusplus\n#if A\n#endif\nnamespace a {\n#endif\nint f();"],
  ["c", '/* class A { */ // template <T>\nchar *s = "std::a";'],
  ["c", "#include <stdio.h>\n#define A \\\n  namespace a {"],
  ["c", "struct class *class; struct class { int namespace, private : 1; };"],
  ["c", '[[gnu::aligned(8)]] int a; void f() { asm("" :: "r"(a)); }'],
])("a lone header is %s: %j", async (language, text) => {
  expect(languagesOf(await find(folder({ "a.h": text })))).toEqual([language]);
});

test("a header is C or C++, as the files around it are", async () => {
  const names = ["one/src/a.c", "one/include/a.h", "two/src/b.cc", "two/include/b.h"];
  const root = folder(Object.fromEntries(names.map((name) => [name, "int f(void);"])));
  expect(languagesOf(await find(root))).toEqual(["c", "cpp"]);
  expect(languagesOf(await find(join(root, "two/include")))).toEqual(["c"]);
});

test("a pattern matches folders, and one for source files at any depth points to include", async () => {
  const root = withFiles(...project);
  expect(placed(await find(join(root, "?")))).toContain("data b b/gen/G.java");
  await expect(find(join(root, "**/*.java"))).rejects.toThrow('"**/*.java" under include');
});
