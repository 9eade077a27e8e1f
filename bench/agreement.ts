import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { count, grouped, type Counter } from "../src/core/counting.js";
import { SkipError } from "../src/core/errors.js";
import { openParser } from "../src/languages/parsers.js";
import { describeFunctions, lostTokens, type Parsed } from "./compare-trees.js";
import { javaFilesIn } from "./corpus.js";
import { check, heading, line } from "./report.js";
import type { Setup } from "./speed.js";

// These two know an older Java than the corpus is written in.
const MAY_REFUSE = ["javalang", "srcml"];
const EXAMPLES_SHOWN = 3;

/** Counts each kind of difference, and keeps a few of each. */
class Differences {
  readonly counts: Counter = {};
  private readonly examples: string[] = [];

  add(kind: string, example: string): void {
    count(this.counts, kind);
    if (this.counts[kind] <= EXAMPLES_SHOWN)
      this.examples.push(`${kind}: ${example.replace(/\s+/g, " ").slice(0, 220)}`);
  }

  print(): void {
    for (const [kind, amount] of Object.entries(this.counts)) line(`  ${kind}`, grouped(amount));
    for (const example of this.examples.sort()) console.log(`      ${example}`);
  }
}

export async function agreement({ corpus, parsers }: Pick<Setup, "corpus" | "parsers">): Promise<void> {
  heading("Agreement with tree-sitter on the benchmark corpus");
  const files = javaFilesIn(corpus.benchmark);
  const treeSitter = await openParser("tree_sitter", "java");
  for (const name of parsers.filter((candidate) => candidate !== "tree_sitter")) {
    const parser = await openParser(name, "java");
    const differences = new Differences();
    const ids = { shared: 0, all: 0 };
    let accepted = 0;
    for (const file of files) {
      const text = readFileSync(file, "utf8");
      const path = relative(corpus.benchmark, file);
      try {
        const { tree, problems } = await parser.parse(text, 60, file);
        if (problems.length > 0) throw new SkipError("syntax error", problems[0].description);
        accepted++;
        compare(
          { tree: (await treeSitter.parse(text)).tree, parser: treeSitter },
          { tree, parser },
          path,
          ids,
          differences,
        );
      } catch (error) {
        if (!(error instanceof SkipError)) throw error;
        differences.add(`files refused, ${error.reason}`, `${path}: ${error.message}`);
      }
    }
    await parser.close();
    line(name, parser.version);
    check("  % of files accepted", (100 * accepted) / files.length, { atLeast: MAY_REFUSE.includes(name) ? 0 : 99.5 });
    check("  % of function ids that agree", (100 * ids.shared) / ids.all, { atLeast: 99.5 }, `of ${grouped(ids.all)}`);
    differences.print();
  }
}

function compare(
  reference: Parsed,
  other: Parsed,
  path: string,
  ids: { shared: number; all: number },
  differences: Differences,
): void {
  const expected = describeFunctions(reference);
  const found = describeFunctions(other);
  for (const id of new Set([...expected.keys(), ...found.keys()])) {
    const theirs = expected.get(id);
    const ours = found.get(id);
    ids.all++;
    if (!theirs || !ours) {
      differences.add(theirs ? "functions missed" : "functions added", `${path}:${id}`);
      continue;
    }
    ids.shared++;
    for (const key of Object.keys(theirs).filter((name) => !isDeepStrictEqual(theirs[name], ours[name]))) {
      differences.add(
        `functions with other ${key}`,
        `${path}:${id} ${JSON.stringify(ours[key])}, not ${JSON.stringify(theirs[key])}`,
      );
    }
  }
  for (const token of lostTokens(reference, other)) differences.add("tokens lost", `${path} ${token}`);
}
