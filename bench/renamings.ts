// The renamings at every site of real programs, which must still pass their tests or compile to the same machine code.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../src/core/errors.js";
import type { TransformResult } from "../src/index.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { installOnce } from "../src/runtime/install-once.js";
import { measure, scratch, stdoutFile, treemill } from "./measure.js";
import { programs } from "./renamed-programs.js";
import { check, heading, line } from "./report.js";

const ROUNDS = [["rename-variable", "rename-parameter", "rename-method"], ["abstract"]];

export async function transformed(input: string, output: string, ...flags: string[]): Promise<TransformResult> {
  await measure([...treemill, "transform", input, "-o", output, "--json", ...flags]);
  return JSON.parse(readFileSync(stdoutFile, "utf8")) as TransformResult;
}

export async function renamings(languages?: readonly string[]): Promise<void> {
  for (const { name, language, get, outcomeOf } of programs) {
    if (languages && !languages.includes(language)) continue;
    const home = join(cacheFolder(), "bench", `renamed-${name.replace(/\W+/g, "-")}-${language}`);
    await installOnce(home, get);
    const copy = (label: string): string => {
      const folder = join(scratch, language, name, label);
      cpSync(home, folder, { recursive: true, verbatimSymlinks: true });
      return join(folder, "code");
    };
    const before = await outcomeOf(copy("original"));
    heading(`${name} (${language}): ${before}`);
    for (const kinds of ROUNDS) {
      const folder = copy(kinds[0]);
      const flags = ["--kind", ...kinds, "--sites", "all", "--language", language];
      const result = await transformed(join(home, "code"), `${folder}-changed`, ...flags);
      cpSync(`${folder}-changed`, folder, { recursive: true });
      for (const { kind, changed, declined } of result.kinds)
        line(kind, `${changed} of ${changed + declined} sites changed`);
      const after = await outcomeOf(folder).catch(messageOf);
      check("differences", Number(after !== before), { atMost: 0 }, after === before ? "" : after);
    }
  }
}
