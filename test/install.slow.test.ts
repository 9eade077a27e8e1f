import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import semver from "semver";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fetchPackage } from "../src/runtime/fetch-package.js";
import { contents, examples, isInstalled, mined, root } from "./support.js";

const scratch = mkdtempSync(join(tmpdir(), "treemill-install-"));
const repository = join(scratch, "repository");
const readme = readFileSync(join(root, "README.md"), "utf8");
let tarball, expected;

// npm 12 does not run on Node 20.
const newNode = process.env.TREEMILL_TEST_NODE ?? process.execPath;
const newVersion = spawnSync(newNode, ["--version"], { encoding: "utf8" }).stdout?.trim();
const hasNpm12 = Boolean(process.env.CI) || semver.satisfies(newVersion, "^22.22.2 || ^24.15.0 || >=26");
if (!hasNpm12) console.warn("Skipping npm 12: name a later Node in TREEMILL_TEST_NODE.");

const MANAGERS = {
  "npm 11": { name: "npm", version: "11.19.1", node: process.execPath },
  "npm 12": { name: "npm", version: "12.2.3", node: newNode },
  pnpm: { name: "pnpm", version: "12.31.0", node: newNode },
};
const newestNpm = hasNpm12 ? "npm 12" : "npm 11";

// npm passes its own run's settings down, such as where the project is.
const userEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));

function run(program, args, cwd, env = {}) {
  const result = spawnSync(program, args, {
    cwd,
    encoding: "utf8",
    env: { ...userEnv, TREEMILL_CACHE: join(cwd, "cache"), ...env },
  });
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result;
}

beforeAll(() => {
  const listed = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], root).stdout.split("\0");
  for (const name of listed.filter((file) => file && existsSync(join(root, file))))
    cpSync(join(root, name), join(repository, name));
  run("git", ["init", "--quiet"], repository);
  run("git", ["add", "."], repository);
  run(
    "git",
    ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "-m", "Test"],
    repository,
  );
});

afterAll(() => rmSync(scratch, { recursive: true }));

/** The environment of a user who has that package manager. */
async function having(manager) {
  const { name, version, node } = MANAGERS[manager];
  const [home, bin] = [await fetchPackage({ name, version }), mkdtempSync(join(scratch, "bin-"))];
  symlinkSync(node, join(bin, "node"));
  const entry = join(home, "bin", name === "npm" ? "npm-cli.js" : "pnpm.mjs");
  writeFileSync(join(bin, name), `#!/bin/sh\nexec node "${entry}" "$@"\n`, { mode: 0o755 });
  const env = { PATH: `${bin}${delimiter}${process.env.PATH}`, npm_config_prefer_offline: "true" };
  expect(run(name, ["--version"], bin, env).stdout.trim()).toBe(version);
  return env;
}

/** The real compiler, without optimizing, and behind ccache if there is one. The fresh clone builds as users do. */
function quickCompiler() {
  const script = `#!/bin/sh\nexec ${isInstalled("ccache") ? "ccache" : ""} ${process.env.CC || "cc"} "$@" -O0\n`;
  writeFileSync(join(scratch, "cc"), script, { mode: 0o755 });
  return { CC: join(scratch, "cc"), CCACHE_DIR: join(scratch, "ccache") };
}

/** Runs the README's command for that manager and source in a new project, on a machine with no compiler yet. */
async function install(manager, source) {
  const { name } = MANAGERS[manager];
  const [command] = new RegExp(`\\b${name} (?:install|add) [^\`#\\n]*${source}`).exec(readme);
  const [project, env] = [mkdtempSync(join(scratch, "project-")), await having(manager)];
  writeFileSync(join(project, "package.json"), "{}");
  const specifier = source === "TARBALL" ? tarball : `file://${repository}`;
  const noCompiler = { CC: "no-such-compiler", CXX: "no-such-compiler" };
  const { stdout, stderr } = run("sh", ["-c", command.replaceAll(source, specifier)], project, {
    ...env,
    ...noCompiler,
  });
  const withCompiler = { ...env, ...quickCompiler() };
  const treemill = (...args) => run(join(project, "node_modules/.bin/treemill"), args, project, withCompiler);
  return { project, treemill, printed: stdout + stderr };
}

/** It is small, mines natively, and leaves its own folder as it was, which may be read-only. */
async function expectWorking({ project, treemill }) {
  const sizes = () => run("du", ["-ak", "node_modules"], project).stdout;
  const before = sizes();
  expect(1024 * Number(/(\d+)\s+node_modules\n$/.exec(before)[1])).toBeLessThan(200e6);
  expect(treemill("mine", examples, "-o", "out").stdout).toContain("native");
  expect(contents(join(project, "out"))).toEqual((expected ??= (await mined(examples)).files));
  expect(sizes()).toBe(before);
}

test("in a fresh clone, npm start mines the example, npm link gives the command, and npm pack a package", async () => {
  const env = { ...(await having(newestNpm)), npm_config_prefix: join(scratch, "global") };
  expect(run("npm", ["start"], repository, env).stdout).toMatch(/native[^]*Wrote 13 samples .* to .*out.example/);
  mkdirSync(join(scratch, "global", "lib"), { recursive: true });
  run("npm", ["link"], repository, env);
  expect(run(join(scratch, "global/bin/treemill"), ["--version"], scratch).stdout).toMatch(/^\d+\.\d+/);
  const packed = run("npm", ["pack", "--silent", "--pack-destination", scratch], repository, env);
  tarball = join(scratch, packed.stdout.trim());
  expect(run("git", ["status", "--short"], repository).stdout).toBe("");
});

test.for(["npm 12", "pnpm"])(
  "under %s, the tarball asks for no script, and mines natively",
  async (manager, { skip }) => {
    skip(manager === "npm 12" && !hasNpm12);
    const installed = await install(manager, "TARBALL");
    expect(installed.printed).not.toMatch(/script/i);
    await expectWorking(installed);
  },
);

test("from git, it mines natively", async () => {
  await expectWorking(await install(newestNpm, "URL"));
});

describe("under npm 11, the tarball", () => {
  let project, treemill, home;
  beforeAll(async () => {
    ({ project, treemill } = await install("npm 11", "TARBALL"));
    home = join(project, "node_modules", "treemill");
  });

  test("mines natively, trains on both backends, and predicts", async () => {
    await expectWorking({ project, treemill });
    const train = ["train", "out", "--model", "code2vec", "--size", "small", "--epochs", "1"];
    expect(treemill(...train, "-o", "model").stdout).toContain("on native");
    expect(treemill(...train, "-o", "other", "--backend", "wasm").stdout).toContain("on wasm");
    expect(readFileSync(join(project, "model", "curves.svg"), "utf8")).toContain("<svg");
    expect(treemill("predict", "model", join(examples, "test")).stdout).toContain("binarySearch");
  });

  test("brings no install script, nothing that it bundles too, and each licence", () => {
    const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
    expect(Object.keys(packages).filter((path) => packages[path].hasInstallScript)).toEqual([]);

    const licences = readFileSync(join(home, "dist", "BUNDLED-LICENSES.txt"), "utf8");
    const bundled = Array.from(licences.matchAll(/^# (\S+) \d\S+ \(.+\)\n\n(?!\n*# \S+ \d)/gm), ([, name]) => name);
    expect(bundled).toEqual(expect.arrayContaining(["zod", "vega", "@tensorflow/tfjs-core"]));
    const vendored = readdirSync(join(home, "dist", "vendor"));
    const installed = Object.keys(packages).map((path) => path.replace(/.*node_modules\//, ""));
    expect([...bundled, ...vendored].filter((name) => installed.includes(name))).toEqual([]);
    for (const folder of [...vendored.map((name) => join("vendor", name)), join("types", "zod")])
      expect(readFileSync(join(home, "dist", folder, "LICENSE"), "utf8")).toContain("Copyright");
    expect(existsSync(join(home, "dist/types/.tsbuildinfo"))).toBe(false);
  });

  test("mines the eleven languages with no program to fetch or compile with, as it does natively", () => {
    for (const source of [join(root, "test/fixtures/languages"), join(examples, "test")])
      cpSync(source, join(project, "eleven"), { recursive: true });
    const mine = (output, env) => {
      const args = [join(home, "bin/treemill.js"), "mine", "eleven", "-o", output];
      run(process.execPath, args, project, env);
      const { parsers } = JSON.parse(readFileSync(join(project, output, "manifest.json"), "utf8")).versions;
      return Object.values(parsers).map(({ version }) => version.split(", ").at(-1));
    };
    expect(mine("bare", { PATH: "", CC: "", TREEMILL_CACHE: "empty" })).toEqual(Array(11).fill("WebAssembly"));
    expect(existsSync(join(project, "empty"))).toBe(false);
    expect(mine("full", quickCompiler())).toEqual(Array(11).fill("native"));
    expect(contents(join(project, "bare"))).toEqual(contents(join(project, "full")));
  });

  test("fetches the ANTLR generator when it is first needed", async () => {
    const mine = ["mine", examples, "-o", "antlr", "--parser", "antlr"];
    const offline = spawnSync(process.execPath, [join(home, "bin/treemill.js"), ...mine], {
      cwd: project,
      encoding: "utf8",
      env: { ...userEnv, TREEMILL_CACHE: "cache", npm_config_offline: "true", npm_config_cache: join(project, "npm") },
    });
    expect(offline).toMatchObject({ status: 1, stderr: expect.stringMatching(/antlr-ng@\S+ could not be fetched/) });
    expect(treemill(...mine).stderr).toContain("Setting up antlr");
    expect(contents(join(project, "antlr"))).toEqual((await mined(examples, { parser: "antlr" })).files);
  });

  test("has the library's types", () => {
    const program = /```ts\n([^]*?)```/.exec(readFileSync(join(root, "docs/guides/library.md"), "utf8"))[1];
    // A type that did not resolve would be `any`, and take the mistake.
    const mistake = `import { defineFilter as define } from "treemill";
      // @ts-expect-error
      export const wrong = () => define({ name: "a", options: (z) => ({ size: z.noSuchType() }), keep: () => true });`;
    writeFileSync(join(project, "user.mts"), `${program}\n${mistake}`);
    cpSync(examples, join(project, "corpus"), { recursive: true });
    rmSync(join(project, "out"), { recursive: true, force: true });
    const flags = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];
    const typeRoots = ["--typeRoots", join(root, "node_modules/@types")];
    run(join(root, "node_modules/.bin/tsc"), [...flags, ...typeRoots, "user.mts"], project);
    expect(run(process.execPath, ["user.mjs"], project).stdout).toContain("is|empty");
  });
});
