import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findSources } from "../../src/mine/sources/find-sources.js";
import { languages } from "../../src/languages/registry.js";
import { folder } from "../support.js";

const withFiles = (...names) => folder(Object.fromEntries(names.map((name) => [name, "class A {}"])));
const find = (...inputs) => findSources(inputs, languages, 100);
const placed = ({ files }) => files.map(({ holdout, project, path }) => `${holdout} ${project} ${path}`);

test("three holdout folders, by any of their names, split the dataset", () => {
  const sources = find(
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

test("a project's own test folder is no holdout", () => {
  const sources = find(withFiles("main/A.java", "test/B.java"));
  expect(placed(sources)).toEqual(["data main main/A.java", "data test test/B.java"]);
  expect(sources.warnings).toEqual([]);
});

test("a split that lacks a holdout gets a warning", () => {
  expect(find(withFiles("train/A.java", "test/B.java")).warnings).toEqual([expect.stringContaining('goes to "data"')]);
});

test("with several inputs, paths start with a name that tells them apart", () => {
  const root = withFiles("a/src/A.java", "b/src/A.java", "lib/x/B.java", "C.java");
  expect(placed(find(...["lib", "b/src", "a/src", "C.java", "lib/x"].map((name) => join(root, name))))).toEqual([
    "data null C.java",
    "data a/src a/src/A.java",
    "data b/src b/src/A.java",
    "data lib lib/x/B.java",
  ]);
});

test("inputs that are themselves the three holdouts split the dataset", () => {
  const root = withFiles("train/p/A.java", "val/p/A.java", "test/p/A.java");
  expect(placed(find(...["test", "train", "val"].map((name) => join(root, name))))).toEqual([
    "train p train/p/A.java",
    "val p val/p/A.java",
    "test p test/p/A.java",
  ]);
});

test("links are followed once, and what cannot be read is listed", () => {
  const root = withFiles("real/A.java", "x.java/B.java");
  symlinkSync(root, join(root, "real/loop"));
  symlinkSync(join(root, "real"), join(root, "alias"));
  symlinkSync(join(root, "real/A.java"), join(root, "Again.java"));
  symlinkSync(withFiles("C.java"), join(root, "outside"));
  symlinkSync("nowhere", join(root, "Broken.java"));
  symlinkSync("Self.java", join(root, "Self.java"));
  mkdirSync(join(root, "empty.java"));
  spawnSync("mkfifo", [join(root, "Pipe.java")]);
  const { files, skipped } = find(root);
  expect(files.map(({ path }) => path)).toEqual(["outside/C.java", "real/A.java", "x.java/B.java"]);
  expect(skipped.map(({ path, reason }) => `${path} ${reason}`)).toEqual([
    "Broken.java unreadable",
    "Pipe.java unreadable",
    "Self.java unreadable",
  ]);
});

test("a split made of links keeps its names, and a dangling one is listed", () => {
  const root = withFiles("repos/p/A.java", "repos/q/B.java.in", "train/notes.txt", "test/notes.txt");
  symlinkSync("../repos/p", join(root, "train/p"));
  symlinkSync("../repos/q", join(root, "test/q"));
  symlinkSync("B.java.in", join(root, "repos/q/B.java"));
  symlinkSync("nowhere", join(root, "val"));
  const sources = find(root);
  expect(placed(sources)).toEqual(["train p train/p/A.java", "test q test/q/B.java"]);
  expect(sources.skipped).toEqual([{ path: "val", reason: "unreadable", message: "it is a broken link" }]);
  expect(find(join(root, "train"), join(root, "test")).warnings).toEqual([expect.stringContaining('goes to "data"')]);
});
