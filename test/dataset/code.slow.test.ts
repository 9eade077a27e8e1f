import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isInstalled, minedFrom, root } from "../support.js";
import { describeCode } from "./code-cases.js";

// Between them: no width for indentation, no delimiters, comments within the function, and nodes without a position.
describeCode((parser) => ["antlr", "python_ast", "jdt", "spoon", "srcml"].includes(parser));

const python = (...args) => execFileSync("python3", args, { encoding: "utf8" });

// `npm run bench -- spans` does this for the whole standard library.
test.skipIf(!process.env.CI && !isInstalled("python3"))(
  "Python reads each sample of some standard modules as it reads the function in its file",
  async () => {
    const library = python("-c", "import os; print(os.path.dirname(os.__file__), end='')");
    const include = ["/doctest.py", "/dataclasses.py", "/typing.py", "/pydoc.py", "/pdb.py", "/asyncio", "/email"];
    const { outputDir } = await minedFrom(library, { include, label: "none", filters: [], storage: "tokens" });
    const report = JSON.parse(python(join(root, "bench/check_snippets.py"), library, join(outputDir, "py/data")));
    expect(report).toMatchObject({ invalid: [], different: [] });
    expect(report.samples).toBeGreaterThan(1500);
  },
);
