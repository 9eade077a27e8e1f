import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot, requirePackage } from "../src/core/package.js";
import { treeSitterFlags } from "../src/parsers/tree-sitter/build-addon.js";
import { RUNTIME_PACKAGE } from "../src/parsers/tree-sitter/native-runtime.js";
import { canLoad } from "../src/runtime/addon.js";
import { compileAddon } from "../src/runtime/build-addon.js";
import { runProgram } from "../src/runtime/run-program.js";
import { measure, scratch, stdoutFile } from "./measure.js";

/** Gives the CPU seconds that one thread takes to parse the files. Reading and decoding them is not counted. */
export type BareParse = (files: readonly string[]) => number;

export async function buildBareParse(): Promise<BareParse> {
  const path = join(scratch, "bare-parse.node");
  if (!existsSync(path)) await compileAddon(join(import.meta.dirname, "bare-parse.c"), path, treeSitterFlags);
  const addon = requirePackage(path) as { parse(language: unknown, text: Buffer): void };
  const { language } = requirePackage("tree-sitter-java") as { language: unknown };
  return (files) => {
    const texts = files.map((file) => Buffer.from(readFileSync(file, "utf8"), "utf16le"));
    const before = process.cpuUsage();
    for (const text of texts) addon.parse(language, text);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  };
}

/** The same through the npm package `tree-sitter`, which is how a Node program parses natively. */
export async function buildPackageParse(): Promise<(files: readonly string[]) => Promise<number>> {
  if (!canLoad(RUNTIME_PACKAGE)) {
    await runProgram("npm", ["run", "install"], {
      cwd: join(packageRoot, "node_modules", RUNTIME_PACKAGE),
      ifMissing: "",
    });
  }
  return async (files) => {
    const list = join(scratch, "files.json");
    writeFileSync(list, JSON.stringify(files));
    await measure([process.execPath, ...process.execArgv, join(import.meta.dirname, "package-parse.ts"), list]);
    return Number(readFileSync(stdoutFile, "utf8"));
  };
}
