import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { requirePackage } from "../src/core/package.js";
import { megabytes } from "../src/core/counting.js";
import { measureMining, scratch } from "./measure.js";
import { check, heading, usageLine } from "./report.js";
import { CAPPED } from "./speed.js";

const DEPTH = 1000;

/** A cap leaves next to no output, so it shows what the file alone costs. */
export async function largeFiles(): Promise<void> {
  heading("Files with a large output: every path context, against 200 for each function");
  const nested = join(scratch, "nested.js");
  const heads = Array.from({ length: DEPTH }, (_, level) => `function f${level}(a, b) { g(a, b);\n`);
  writeFileSync(nested, heads.join("") + "}".repeat(DEPTH));
  const files = { "typescript.js": requirePackage.resolve("typescript"), "1,000 nested functions": nested };
  for (const [name, file] of Object.entries(files)) {
    const capped = await measureMining(file, CAPPED);
    const whole = await measureMining(file, []);
    const bytes = Object.values(whole.manifest.checksums).reduce((sum, { bytes }) => sum + bytes, 0);
    usageLine(`${name}, capped`, capped);
    usageLine(name, whole, `${megabytes(bytes)} written`);
    check("  peak memory / the capped run's", whole.memory / capped.memory, { atMost: 1.5 });
  }
}
