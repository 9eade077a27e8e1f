import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { fingerprint, installOnce } from "../../src/runtime/install-once.js";
import { folder } from "../support.js";

test("installs that overlap build once, and the folder appears whole", async () => {
  const target = join(folder(), "parser");
  let builds = 0;
  const build = async (scratch) => {
    builds++;
    await sleep(50);
    expect(existsSync(target)).toBe(false);
    writeFileSync(join(scratch, "done"), "");
  };
  await Promise.all([installOnce(target, build), installOnce(target, build), installOnce(target, build)]);
  expect([builds, readdirSync(target)]).toEqual([1, ["done"]]);
});

test("a failed install leaves nothing, and does not block the next", async () => {
  const cache = folder();
  await expect(installOnce(join(cache, "parser"), () => Promise.reject(new Error("offline")))).rejects.toThrow(
    "offline",
  );
  expect(readdirSync(cache)).toEqual([]);
  await installOnce(join(cache, "parser"), () => Promise.resolve());
  expect(readdirSync(cache)).toEqual(["parser"]);
});

test("a fingerprint follows the sources, not where they lie or what tools leave there", () => {
  const of = (files) => fingerprint([folder(files)]);
  expect(of({ "a.py": "1", "__pycache__/a.pyc": "x", ".mypy_cache/b": "y" })).toBe(of({ "a.py": "1" }));
  expect(of({ "a.py": "2" })).not.toBe(of({ "a.py": "1" }));
});
