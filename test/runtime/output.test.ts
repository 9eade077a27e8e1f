import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sourcePaths } from "../../src/inputs/read-paths.js";
import { Output, resultFiles } from "../../src/runtime/output/output.js";
import { ChangedRun, resumeOrRestart } from "../../src/runtime/output/resume.js";
import { readJson, startsWithRecord } from "../../src/runtime/output/whole-file.js";
import { ownIdentity } from "../../src/runtime/output/process-identity.js";
import { contents, folder } from "../support.js";

const SCORES = { noun: "scores", recognizes: (file) => startsWithRecord(file, ["id", "score"]) };
const OLD = '{"id":1,"score":0}\n';
const NEW = '{"id":1,"score":1}\n';
const ALBUM = {
  noun: "an album",
  marker: "album.json",
  recognizes: (marker) => readJson(marker)?.album !== undefined,
  filesOf: (marker) => readJson(marker).album,
};
const refusal = (message) => ({ exitCode: 2, message: expect.stringMatching(message) });

async function writeScores(file, inputs = [], content = NEW) {
  const output = Output.file(file, SCORES, { inputs });
  await output.write(() => output.stage(output.marker, content));
}

async function writeAlbum(path, files, options = {}, kind = ALBUM) {
  const output = Output.folder(path, kind, { inputs: [], ...options });
  await output.write(async () => {
    for (const [name, text] of Object.entries(files)) await output.stage(name, text);
    await output.stage(output.marker, JSON.stringify({ album: Object.keys(files) }));
  });
}

describe("a file", () => {
  test.each([[{}], [{ "out.jsonl": "" }], [{ "out.jsonl": OLD }]])("takes the place of %j", async (files) => {
    const place = folder(files);
    await writeScores(join(place, "out.jsonl"));
    expect(readdirSync(place)).toEqual(["out.jsonl"]);
    expect(contents(place)).toEqual({ "out.jsonl": NEW });
  });

  test.each(["notes", '{"id":1}\n', '{"id":1,"score":0,"note":"mine"}\n', '{"id": 1, "score": 0}\n', "null"])(
    "never replaces the user's %j",
    async (text) => {
      const place = folder({ out: text });
      await expect(writeScores(join(place, "out"))).rejects.toMatchObject(refusal(/out is in the way.*Move it/));
      expect(contents(place)).toEqual({ out: text });
    },
  );

  test("is no folder, and is not below a file", async () => {
    const place = folder({ file: "" });
    await expect(writeScores(place)).rejects.toMatchObject(refusal(/not a plain file/));
    await expect(writeScores(join(place, "file/out"))).rejects.toMatchObject(refusal(/cannot be written/));
  });

  test("is not an input, under any name", async () => {
    const place = folder({ "data/in.jsonl": OLD });
    const input = join(place, "data/in.jsonl");
    symlinkSync(input, join(place, "soft"));
    symlinkSync(join(place, "data"), join(place, "linked"));
    linkSync(input, join(place, "hard"));
    for (const name of ["data/in.jsonl", "soft", "hard", "linked/in.jsonl"]) {
      await expect(writeScores(join(place, name), [input])).rejects.toMatchObject(refusal(/overlaps the input/));
      await expect(writeScores(input, [join(place, name)])).rejects.toMatchObject(refusal(/overlaps the input/));
    }
    expect(readFileSync(input, "utf8")).toBe(OLD);
  });

  test("may be in a source folder, but not as a source", async () => {
    const place = folder({ "src/A.java": "class A {}", "elsewhere.txt": "" });
    symlinkSync(join(place, "elsewhere.txt"), join(place, "src/B.java"));
    const inputs = sourcePaths([join(place, "src")]);
    for (const name of ["src/new/C.java", "elsewhere.txt"])
      await expect(writeScores(join(place, name), inputs)).rejects.toMatchObject(refusal(/overlaps the input/));
    await writeScores(join(place, "src/out.jsonl"), inputs);
    expect(readdirSync(join(place, "src"))).toEqual(["A.java", "B.java", "out.jsonl"]);
  });

  test("stays as it was after a failure", async () => {
    const place = folder({ out: OLD });
    async function* failing() {
      yield NEW;
      throw new Error("the model died");
    }
    await expect(writeScores(join(place, "out"), [], failing())).rejects.toThrow("the model died");
    expect(readdirSync(place)).toEqual(["out"]);
    expect(contents(place)).toEqual({ out: OLD });
  });

  test("keeps what is worth keeping under a name that says unfinished, until the next run", async () => {
    const place = folder();
    const output = Output.file(join(place, "out"), { ...SCORES, keepsUnfinished: true }, { inputs: [] });
    const failing = async () => {
      output.append(output.marker, { id: 1, score: 0 });
      throw new Error("the model died");
    };
    await expect(output.write(failing)).rejects.toThrow("the model died");
    expect(contents(place)).toEqual({ "out.treemill-unfinished/out": OLD });
    const kept = join(output.unfinished, "out");
    await expect(writeScores(output.path, [kept])).rejects.toMatchObject(refusal(/overlaps the input/));
    await output.write(async () => output.append(output.marker, { id: 1, score: 1 }));
    expect(contents(place)).toEqual({ out: NEW });
  });

  test("owns the file beside it only if it is a result itself", async () => {
    const kind = { ...SCORES, files: ["ids.txt"] };
    const open = (files) => () => Output.file(join(folder(files), "out"), kind, { inputs: [] });
    expect(open({ "ids.txt": "mine" })).toThrow(/ids.txt is in the way/);
    expect(open({ "ids.txt": "mine", out: "" })).toThrow(/ids.txt is in the way/);
    expect(open({ "ids.txt": "1", out: OLD })().hasResult).toBe(true);
  });

  test("has one writer at a time", async () => {
    const file = join(folder(), "out");
    const [first, second] = [0, 1].map(() => Output.file(file, SCORES, { inputs: [] }));
    await first.write(async () => {
      await first.stage("out", OLD);
      await expect(writeScores(file)).rejects.toMatchObject(refusal(/Another run is writing/));
      await expect(second.write(() => second.stage("out", NEW))).rejects.toMatchObject(refusal(/Another run/));
    });
    expect(readFileSync(file, "utf8")).toBe(OLD);
  });

  test("is not blocked by a writer that was killed", async () => {
    const child = spawn(process.execPath, ["-e", ""]);
    await once(child, "exit");
    const { host, space } = ownIdentity();
    const place = folder({
      "out.treemill-unfinished/treemill-lock": `${child.pid} ${host} ${space} 1`,
      "out.treemill-unfinished/out": '{"id"',
    });
    await writeScores(join(place, "out"));
    expect(readdirSync(place)).toEqual(["out"]);
  });
});

describe("a folder", () => {
  const force = { force: true };

  test("needs force unless it is empty, and then replaces only its own files", async () => {
    const out = folder({ "notes.txt": "mine" });
    await expect(writeAlbum(out, { a: "1" })).rejects.toMatchObject(refusal(/not empty.*--force/));
    await writeAlbum(out, { a: "1", "old/b": "2" }, force);
    await expect(writeAlbum(out, {})).rejects.toMatchObject(refusal(/holds an album already.*--force/));
    await expect(writeAlbum(out, { "notes.txt": "" }, force)).rejects.toMatchObject(refusal(/notes.txt is in the way/));
    await writeAlbum(out, { a: "3" }, force);
    expect(readdirSync(out)).toEqual(["a", "album.json", "notes.txt"]);
    expect(contents(out, ["album.json"])).toEqual({ a: "3", "notes.txt": "mine" });
  });

  test("is not left behind empty after a failure", async () => {
    const place = folder();
    const output = Output.folder(join(place, "new/out"), ALBUM, { inputs: [] });
    await expect(output.write(() => Promise.reject(new Error("bad config")))).rejects.toThrow("bad config");
    expect(readdirSync(place)).toEqual([]);
  });

  test("does not clear a folder that is linked in place of its staging folder", async () => {
    const [out, other] = [folder(), folder({ precious: "keep" })];
    symlinkSync(other, join(out, "treemill-unfinished"));
    await expect(writeAlbum(out, {}, force)).rejects.toMatchObject(refusal(/treemill-unfinished is in the way/));
    expect(readdirSync(other)).toEqual(["precious"]);
  });

  test("takes no marker of the user's for its own", async () => {
    const out = folder({ "album.json": "{}" });
    await expect(writeAlbum(out, {}, force)).rejects.toMatchObject(refusal(/album.json is in the way/));
  });

  test("does not clear an input, nor add one", async () => {
    const out = folder();
    await writeAlbum(out, { a: "1" });
    expect(resultFiles(out, ALBUM)).toEqual([join(out, "album.json"), join(out, "a")]);
    const overlap = refusal(/overlaps the input/);
    await expect(writeAlbum(out, {}, { ...force, inputs: [join(out, "a")] })).rejects.toMatchObject(overlap);
    const inputs = sourcePaths([out]);
    await expect(writeAlbum(join(out, "new"), { "A.java": "" }, { inputs })).rejects.toMatchObject(overlap);
  });

  test("is not replaced without force by a run that opened it while it was empty", async () => {
    const out = folder();
    const late = Output.folder(out, ALBUM, { inputs: [] });
    await writeAlbum(out, { a: "1" });
    await expect(late.hold(async () => undefined)).rejects.toMatchObject(refusal(/holds an album already/));
  });

  test("that was killed while it moved its files is no result, and the next run finishes the move", async () => {
    const out = folder({
      a: "new",
      b: "old",
      gone: "old",
      "treemill-unfinished/b": "new",
      "treemill-unfinished/album.json": '{"album":["a","b"]}',
      "treemill-unfinished/treemill-moves.json": '{"remove":["gone"],"add":["a","b","album.json"]}',
    });
    await Output.folder(out, ALBUM, { inputs: [], resume: true }).hold(async () => undefined);
    expect(readdirSync(out)).toEqual(["a", "album.json", "b"]);
    expect(contents(out, ["album.json"])).toEqual({ a: "new", b: "new" });
  });

  test("removes nothing outside itself, whatever its marker lists", async () => {
    const around = folder({ precious: "keep", "out/album.json": '{"album":["../precious"]}' });
    await writeAlbum(join(around, "out"), {}, force);
    expect(existsSync(join(around, "precious"))).toBe(true);
  });

  test("keeps unfinished work for resume, and drops it for force", async () => {
    const kind = { ...ALBUM, keepsUnfinished: true };
    const out = folder({ "treemill-unfinished/a": "half" });
    const found = (options) => {
      const output = Output.folder(out, kind, { inputs: [], ...options });
      return output.hold(async () => output.hasUnfinished);
    };
    expect(() => found({})).toThrow(/did not finish.*--resume.*--force/);
    expect([await found({ resume: true }), await found({ resume: true, force: true })]).toEqual([true, true]);
    expect(await found(force)).toBe(false);
  });

  test("updates its own files in place, and no others", async () => {
    const out = folder();
    await writeAlbum(out, { a: "1" });
    mkdirSync(join(out, "sub"));
    writeFileSync(join(out, "sub/b"), "mine");
    const output = Output.folder(out, ALBUM, { inputs: [], resume: true });
    await output.hold(async () => {
      await output.update("a", "2");
      await expect(output.update("sub/b", "2")).rejects.toMatchObject(refusal(/in the way/));
    });
    expect(contents(out, ["album.json"])).toEqual({ a: "2", "sub/b": "mine" });
  });
});

test("a run that cannot resume starts anew only with force", async () => {
  const run = async ({ resume }) => {
    if (resume) throw new ChangedRun("out", ["seed was 1, and is now 2"]);
    return "anew";
  };
  await expect(resumeOrRestart("out", { resume: true }, run)).rejects.toMatchObject(refusal(/seed was 1/));
  expect(await resumeOrRestart("out", { resume: true, force: true }, run)).toBe("anew");
});
