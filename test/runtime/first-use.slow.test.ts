import { execFile } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packageWithoutAddons } from "../models/backend-support.js";
import { contents, examples, folder, isInstalled, mined, root } from "../support.js";

const withCompiler = test.skipIf(!isInstalled("cc") && !process.env.CI);

/** A new install and an empty cache. Its compiler is the real one without optimizing, and counts its builds. */
function newMachine(compile = 'exec cc "$@" -O0') {
  const home = packageWithoutAddons();
  const cwd = folder({ cc: `#!/bin/sh\n[ "$1" = --version ] && exit\necho >>"$0.log"\n${compile}\n`, "cc.log": "" });
  chmodSync(join(cwd, "cc"), 0o755);
  const treemill = (args, env = {}) =>
    promisify(execFile)(process.execPath, [join(home, "bin", "treemill.js"), ...args], {
      cwd,
      env: { ...process.env, CC: join(cwd, "cc"), TREEMILL_CACHE: join(cwd, "cache"), ...env },
    });
  let runs = 0;
  async function mine(env, input = examples, flags = []) {
    const output = join(cwd, `out-${runs++}`);
    const { stdout, stderr } = await treemill(["mine", input, "-o", output, ...flags], env);
    return { runtime: /native|WebAssembly/.exec(stdout)[0], stderr, files: contents(output) };
  }
  return { home, cwd, treemill, mine, builds: () => readFileSync(join(cwd, "cc.log"), "utf8").length };
}

withCompiler("runs that start at once all parse natively, after one build", async () => {
  const { home, cwd, mine, builds } = newMachine();
  const runs = await Promise.all([mine(), mine(), mine(), mine()]);
  const { files } = await mined(examples);
  for (const run of runs) expect(run).toMatchObject({ runtime: "native", files });
  expect(builds()).toBe(1);
  expect(runs.filter(({ stderr }) => stderr.includes("This is done once"))).toHaveLength(1);
  expect(readdirSync(join(cwd, "cache", "native"))).toEqual([expect.stringMatching(/^tree-sitter-.*\.node$/)]);
  expect(existsSync(join(home, "native"))).toBe(false);
});

withCompiler("with no compiler it runs on WebAssembly, and natively once there is one", async () => {
  const { cwd, mine } = newMachine();
  const env = { CC: join(cwd, "later") };
  const before = await mine(env);
  expect(before).toMatchObject({ runtime: "WebAssembly", stderr: expect.stringContaining("Install a C compiler") });
  symlinkSync(join(cwd, "cc"), env.CC);
  expect(await mine(env)).toMatchObject({ runtime: "native", files: before.files });
});

withCompiler("a build that fails is tried once, until setup tries again", async () => {
  const { cwd, treemill, mine, builds } = newMachine('[ -e mended ] && exec cc "$@" -O0; echo no stdio.h >&2; exit 1');
  for (const { runtime, stderr } of [await mine(), await mine()]) {
    expect(runtime).toBe("WebAssembly");
    const [, log] = /did not build, as (.*) tells. Run `treemill setup native`/.exec(stderr);
    expect(readFileSync(log, "utf8")).toContain("no stdio.h");
  }
  expect(builds()).toBe(1);
  writeFileSync(join(cwd, "mended"), "");
  await treemill(["setup", "native"]);
  expect((await mine()).runtime).toBe("native");
});

withCompiler("a build that was killed is tried again", async () => {
  const { cwd, mine } = newMachine('[ -e mended ] && exec cc "$@" -O0; kill -9 $$');
  expect((await mine()).runtime).toBe("WebAssembly");
  writeFileSync(join(cwd, "mended"), "");
  expect((await mine()).runtime).toBe("native");
});

withCompiler("where the cache cannot be written it runs on WebAssembly, or on a build in the package", async () => {
  const { cwd, treemill, mine } = newMachine();
  const env = { TREEMILL_CACHE: join(cwd, "cc.log", "cache") };
  expect(await mine(env)).toMatchObject({ runtime: "WebAssembly", stderr: expect.stringContaining("TREEMILL_CACHE") });
  await treemill(["setup", "native", "--in-package"]);
  expect((await mine(env)).runtime).toBe("native");
});

test("a run that asks for WebAssembly builds nothing", async () => {
  const { mine, builds } = newMachine();
  expect((await mine({}, examples, ["--set", "parser.runtime=wasm"])).runtime).toBe("WebAssembly");
  expect(builds()).toBe(0);
});

const ELF_MACHINE_AT = 18;
const ELF_RISCV = 243;

withCompiler.each([
  ["another architecture's", "java", "A.java", "class A { int f() { return 1; } }"],
  ["missing", "typescript", "a.tsx", "function f(a: number) { return <b>{`x${a}`}</b>; }"],
])(
  "a prebuild that is %s gives way to WebAssembly, until setup compiles the grammar",
  async (fault, name, file, code) => {
    const { home, treemill, mine } = newMachine();
    const [ours, theirs] = [root, home].map((place) => join(place, "dist", "vendor"));
    rmSync(theirs);
    const grammar = join(theirs, `tree-sitter-${name}`);
    cpSync(join(ours, `tree-sitter-${name}`), grammar, { recursive: true });
    for (const other of readdirSync(ours).filter((other) => !existsSync(join(theirs, other))))
      symlinkSync(join(ours, other), join(theirs, other));
    const prebuild = join(grammar, "prebuilds", `${process.platform}-${process.arch}`, `tree-sitter-${name}.node`);
    const bytes = readFileSync(join(ours, `tree-sitter-${name}`, "prebuilds", "linux-x64", `tree-sitter-${name}.node`));
    bytes.writeUInt16LE(ELF_RISCV, ELF_MACHINE_AT);
    if (fault === "missing") rmSync(join(grammar, "prebuilds"), { recursive: true });
    else if (existsSync(prebuild)) writeFileSync(prebuild, bytes);

    const input = folder({ [file]: code });
    const { files, labels } = await mined(input);
    expect(await labels()).toEqual(["f"]);
    const stderr = expect.stringContaining(`tree-sitter-${name} has no native build for this machine`);
    expect(await mine({}, input)).toEqual({ runtime: "WebAssembly", files, stderr });
    await treemill(["setup", "native"]);
    expect(await mine({}, input)).toMatchObject({ runtime: "native", files });
  },
);
