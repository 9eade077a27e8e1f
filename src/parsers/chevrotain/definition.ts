import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf, SkipError } from "../../core/errors.js";
import { NodeNames } from "../../tree/tree.js";
import { withinLimits } from "../limited.js";
import { defineParser } from "../parser.js";
import { Syntax } from "../syntax.js";
import { java } from "./java.js";
import { toTree, type Cst } from "./to-tree.js";

const COMPLAINT = /(lexing|parsing) errors detected in line: (\w+), column: (\w+)!\n(.*)/;
const FOUND = /but found(?::| -->) '([^]{0,40}?)'(?: <--)?!\n/;

function version(): string {
  // The package exports nothing but src/index.js.
  const manifest = join(createRequire(import.meta.url).resolve("java-parser"), "..", "..", "package.json");
  return `java-parser ${(JSON.parse(readFileSync(manifest, "utf8")) as { version: string }).version}`;
}

/** java-parser throws a plain Error, with the place in its message and then every alternative that it tried. */
function toSkip(error: unknown): unknown {
  const message = messageOf(error);
  const [, stage, line, column, firstLine] = COMPLAINT.exec(message) ?? [];
  if (!stage) return error;
  if (line === "NaN") return new SkipError("syntax error", "unexpected end of file");
  const found = stage === "parsing" ? FOUND.exec(message)?.[1] : undefined;
  const problem = found ? `unexpected "${found}"` : firstLine.slice(0, 200);
  return new SkipError("syntax error", `line ${line}, column ${column}: ${problem}`);
}

export const chevrotain = defineParser({
  name: "chevrotain",
  description: "The npm package java-parser, built on Chevrotain. Its trees follow the grammar of the specification.",
  languages: ["java"],
  status: () => ({ ready: true, version: version() }),

  async open() {
    const { parse } = await import("java-parser");
    const names = new NodeNames();
    return {
      syntax: new Syntax(java, names),
      version: version(),
      // eslint-disable-next-line @typescript-eslint/require-await -- a refusal must be a rejection
      async parse(text, seconds) {
        try {
          // Its one parser survives being cut short: new input resets its stacks, and it caches only finished predictions.
          const cst = withinLimits(seconds, () => parse(text)) as unknown as Cst;
          return { tree: toTree(cst, text, names), problems: [] };
        } catch (error) {
          throw toSkip(error);
        }
      },
      close: () => Promise.resolve(),
    };
  },
});
