import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { measureMining, medianUsage, repeat, scratch } from "./measure.js";
import { check, heading, usageLine } from "./report.js";
import { CAPPED } from "./speed.js";

function lines(count: number, item: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => item(index)).join("");
}

const bodies = {
  "a switch of 5,000 cases": `switch (x) { ${lines(5000, (index) => `case ${index}: return f(x + ${index});\n`)} }`,
  "an array of 50,000 elements": `int[] table = { ${lines(50_000, (index) => `${index},\n`)} };`,
};

/** Writing the tree itself visits no path, so it shows what the tree alone costs. */
export async function hugeMethods(): Promise<void> {
  heading("Huge methods: 200 contexts with no limit on width, against storing the tree; medians of 5 rounds");
  for (const [name, body] of Object.entries(bodies)) {
    const file = join(scratch, "Huge.java");
    writeFileSync(file, `class Huge { int pick(int x) { ${body} } }`);
    const rounds = await repeat(5, async () => ({
      tree: await measureMining(file, ["storage=json AST"]),
      capped: await measureMining(file, [...CAPPED, "storage.width=null"]),
    }));
    const tree = medianUsage(rounds.map((round) => round.tree));
    const capped = medianUsage(rounds.map((round) => round.capped));
    usageLine(name, capped);
    check("  CPU time / the tree's", capped.cpu / tree.cpu, { atMost: 1.5 });
    check("  peak memory / the tree's", capped.memory / tree.memory, { atMost: 1.5 });
  }
}
