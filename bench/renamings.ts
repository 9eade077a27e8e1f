// Each renaming at every site of Python packages, whose tests must still pass, and of C libraries, which must compile to
// the same machine code.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TransformResult } from "../src/index.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { installOnce } from "../src/runtime/install-once.js";
import { runProgram } from "../src/runtime/run-program.js";
import { measure, scratch, stdoutFile, treemill } from "./measure.js";
import { check, heading } from "./report.js";

const PACKAGES = ["toolz-1.0.0", "schema-0.7.7", "mistune-3.0.2"];
const CRATES =
  '[package]\nname = "corpus"\n[lib]\npath = "lib.rs"\n[dependencies]\nlua-src = "=547.0.0"\nbzip2-sys = "=0.1.11"\n';
const LIBRARIES = ["lua-src/lua-5.4.7", "bzip2-sys/bzip2-1.0.8"];

const run = (cwd: string, program: string, ...args: string[]): Promise<string> =>
  runProgram(program, args, { cwd, ifMissing: "It is needed to get or to test the renamed code." });

export async function transformed(input: string, output: string, ...flags: string[]): Promise<TransformResult> {
  await measure([...treemill, "transform", input, "-o", output, "--json", ...flags]);
  return JSON.parse(readFileSync(stdoutFile, "utf8")) as TransformResult;
}

async function download(folder: string): Promise<void> {
  await run(folder, "python3", "-m", "pip", "install", "--target", "tools", "pytest==8.3.4");
  for (const name of PACKAGES) {
    const wanted = name.replace("-", "==");
    await run(folder, "python3", "-m", "pip", "download", "--no-deps", "--no-binary", name.split("-")[0], wanted);
    await run(folder, "tar", "xzf", `${name}.tar.gz`);
  }
  writeFileSync(join(folder, "Cargo.toml"), CRATES);
  await run(folder, "cargo", "vendor", "--respect-source-config");
}

export async function renamings(kinds: readonly string[]): Promise<void> {
  const home = join(cacheFolder(), "bench", "renamings");
  await installOnce(home, download);
  // pytest fails if a test does, so this gives the number that pass.
  const testsPassed = async (folder: string): Promise<string> => {
    const env = { ...process.env, PYTHONPATH: ["src", join(home, "tools")].join(delimiter) };
    const report = await runProgram("python3", ["-m", "pytest", "-q"], { cwd: folder, env, ifMissing: "Install it." });
    const [passed] = /\d+ passed/.exec(report) ?? [];
    if (!passed) throw new Error(`No test passes in ${folder}, so the tests would show nothing.`);
    return passed;
  };
  const projects = [
    ...PACKAGES.map((name) => ({ name, outcomeOf: testsPassed })),
    ...LIBRARIES.map((name) => ({ name: join("vendor", name), outcomeOf: machineCode })),
  ];
  for (const { name, outcomeOf } of projects) {
    const copy = (label: string): string => {
      cpSync(join(home, name), join(scratch, label, name), { recursive: true });
      return join(scratch, label, name);
    };
    const before = await outcomeOf(copy("original"));
    heading(`${name}: ${before}`);
    for (const kind of kinds) {
      const [folder, output] = [copy(kind), join(scratch, `${kind}-only`, name)];
      const [counts] = (await transformed(join(home, name), output, "--kind", kind, "--sites", "all")).kinds;
      cpSync(output, folder, { recursive: true });
      const differs = Number((await outcomeOf(folder)) !== before);
      check(kind, differs, { atMost: 0 }, `differences; ${counts.changed} changed, ${counts.declined} declined`);
    }
  }
}

/** A hash of each object's instructions, and the symbols that no object defines. */
async function machineCode(folder: string): Promise<string> {
  const sources = readdirSync(folder).filter((file) => file.endsWith(".c"));
  await run(folder, "cc", "-c", "-w", ...sources);
  const objects = sources.map((file) => file.replace(/c$/, "o"));
  const hash = createHash("sha256");
  for (const object of objects) {
    await run(folder, "objcopy", "-O", "binary", "-j", ".text", object, "text");
    hash.update(readFileSync(join(folder, "text")));
  }
  await run(folder, "ld", "-r", "--allow-multiple-definition", "-o", "all", ...objects);
  return hash.update(await run(folder, "nm", "--undefined-only", "all")).digest("hex");
}
