import { readFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { expect, test } from "vitest";
import { pinned } from "../src/runtime/fetch-package.js";
import { root } from "./support.js";

const read = (name) => readFileSync(join(root, name), "utf8");
const manifest = JSON.parse(read("package.json"));
const locked = Object.entries(JSON.parse(read("package-lock.json")).packages);

test("every locked package runs on every Node that `engines` allows", () => {
  // An install from git builds with the development dependencies, so they count too.
  const narrower = locked.filter(([, { engines }]) => !semver.subset(manifest.engines.node, engines?.node ?? "*"));
  expect(narrower.map(([path, { engines }]) => `${path} needs ${engines.node}`)).toEqual([]);
});

test("the README names the releases of `engines`", () => {
  const [sentence] = /You need Node\.js .*? or later/.exec(read("README.md"));
  expect(sentence.match(/\d+(\.\d+)?/g)).toEqual(manifest.engines.node.match(/(?<![.\d])\d+(\.\d+)?/g));
});

test("no install script is needed, and those of the development dependencies are turned down", () => {
  expect(Object.keys(manifest.scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  const withScripts = locked.filter(([, { hasInstallScript }]) => hasInstallScript);
  for (const [path, { dev, name = path.replace(/.*node_modules\//, "") }] of withScripts)
    expect([name, dev, manifest.allowScripts[name]]).toEqual([name, true, false]);
});

test.each(["antlr-ng", "antlr4ng", "esbuild", "tree-sitter-java"])("%s is fetched at its locked version", (name) => {
  expect(pinned(name).version).toBe(Object.fromEntries(locked)[`node_modules/${name}`].version);
});
