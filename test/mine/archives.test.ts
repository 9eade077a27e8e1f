import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { tarGz, zip } from "../archives.js";
import { contents, examples, folder, minedFrom, treemill } from "../support.js";

const java = (name) => `class ${name} { int get${name}() { return 1; } }`;
const saved = (name, bytes) => join(folder({ [name]: bytes }), name);
const ids = async (result, part) => (await result.samples(part)).map(({ metadata }) => metadata.id);

describe.each([
  ["corpus.zip", zip],
  ["corpus-sources.JAR", zip],
  ["corpus.tar.gz", tarGz],
])("%s", (name, make) => {
  test("gives what its folder gives, with the holdouts under its top folder", async () => {
    const files = Object.entries(contents(examples)).map(([path, text]) => [`top/${path}`, text]);
    const config = { storage: ["code2seq", "code2vec"], numOfThreads: 2 };
    const [packed, plain] = [
      await minedFrom(saved(name, await make(Object.fromEntries(files))), config),
      await minedFrom(examples, config),
    ];
    expect(JSON.stringify(packed.files).replaceAll(`${name}!top/`, "")).toBe(JSON.stringify(plain.files));
  });

  test("has patterns and the size limit applied, and what macOS adds left out", async () => {
    const files = {
      "p/A.java": java("A"),
      "p/._A.java": "\0",
      "__MACOSX/p/._A.java": "\0",
      "q/test/T.java": java("T"),
      "q/node_modules/m.js": "function m() { return 1; }",
      "q/Huge.java": " ".repeat(5_000_000),
      "q/notes.txt": "",
    };
    const result = await minedFrom(saved(name, await make(files)), { exclude: "test", limits: { maxFileBytes: 1000 } });
    expect(await ids(result)).toEqual([`${name}!p/A.java:1:15`]);
    expect(result.skipped).toMatchObject([{ path: `${name}!q/Huge.java`, reason: "too large" }]);
    expect([result.excluded, result.otherFiles]).toEqual([4, 1]);
  });

  test("is named when it is cut short, and the others are mined", async () => {
    const whole = await make({ "A.java": java("A") });
    const [cut, sound] = [saved(name, whole.subarray(0, whole.length - 30)), saved(`sound-${name}`, whole)];
    const result = await minedFrom([cut, sound]);
    expect(result.skipped).toMatchObject([{ path: name, reason: "damaged archive" }]);
    expect(result.manifest.warnings).toEqual([expect.stringContaining(`${name} is damaged`)]);
    expect((await result.samples()).map(({ metadata }) => metadata.project)).toEqual([`sound-${name}`]);
    const { status, stderr } = treemill(["mine", cut, "-o", join(folder(), "out")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${name} is damaged`)]);
  });
});

test("a zip entry with a changed byte is listed, and so is one that understates its size", async () => {
  const flipped = await zip({ "A.java": java("A"), "B.java": java("B") }, { compress: false });
  flipped.write("2", flipped.indexOf("return 1") + 7);
  const result = await minedFrom(saved("a.zip", flipped));
  expect(await ids(result)).toEqual(["a.zip!B.java:1:15"]);
  expect(result.skipped).toMatchObject([{ path: "a.zip!A.java", message: "its checksum is wrong" }]);

  const file = saved("b.zip", await zip({ "A.java": " ".repeat(5_000_000), "B.java": java("B") }));
  const bytes = readFileSync(file);
  bytes.writeUInt32LE(10, bytes.indexOf("PK\x01\x02") + 24);
  writeFileSync(file, bytes);
  expect((await minedFrom(file)).skipped).toMatchObject([{ path: "b.zip!A.java", reason: "damaged archive" }]);
});

test("labels of files and folders read an entry's names", async () => {
  const file = saved("a.zip", await zip({ "sort/A.java": java("A"), "search/B.java": java("B") }));
  expect(await (await minedFrom(file, { label: "file name" })).labels()).toEqual(["B.java", "A.java"]);
  expect(await (await minedFrom(file, { label: "folder name" })).labels()).toEqual(["search", "sort"]);
});

test("a holdout's word in some archives' names makes no holdouts", async () => {
  const bytes = await zip({ "org/A.java": java("A") });
  const names = ["train-ticket.jar", "validation-api.jar", "spring-test.jar", "guava.jar"];
  const result = await minedFrom(join(folder(Object.fromEntries(names.map((name) => [name, bytes]))), "*.jar"));
  expect((await result.samples({ holdout: "data" })).map(({ metadata }) => metadata.project)).toEqual(names.toSorted());
  expect(result.manifest.warnings).toEqual([expect.stringContaining("Only some inputs")]);
});

test("a name that starts with a slash harms nothing", async () => {
  const bytes = await zip({ "xabs/A.java": java("A") });
  const file = saved("a.zip", Buffer.from(bytes.toString("latin1").replaceAll("xabs", "/abs"), "latin1"));
  expect(await ids(await minedFrom(file))).toEqual(["a.zip!abs/A.java:1:15"]);
});

test("a v7 tar, which has no magic number, is read", async () => {
  const tar = gunzipSync(await tarGz({ "A.java": java("A") }));
  tar.fill(0, 257, 512).fill(0, 156, 157).fill(" ", 148, 156);
  const sum = tar.subarray(0, 512).reduce((total, byte) => total + byte, 0);
  tar.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
  expect(await ids(await minedFrom(saved("old.tar", tar)))).toEqual(["old.tar!A.java:1:15"]);
});
