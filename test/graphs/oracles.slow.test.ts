// The benchmark's oracles, on a little code.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareC } from "../../bench/graphs/c.js";
import { compareGo } from "../../bench/graphs/go.js";
import { compareJava } from "../../bench/graphs/java.js";
import { compareJavaScript } from "../../bench/graphs/javascript.js";
import { comparePython } from "../../bench/graphs/python.js";
import { sourceFilesIn } from "../../bench/languages-corpus.js";
import { folder, isInstalled, root } from "../support.js";
import { inFunction } from "./edges.js";
import { programsOf, traps } from "./traps.js";

const lacks = (program, flag) => !isInstalled(program, flag) && !process.env.CI;

/** The traps that match none of `leftOut`, in one file. */
function fileOfTraps(language, leftOut, asFile) {
  const bodies = traps
    .flatMap(programsOf)
    .flatMap(([own, code]) => (own === language && !leftOut.test(code) ? code : []));
  const functions = bodies.map((body, at) => inFunction(language, body).replace(" f(", ` f${at}(`));
  return join(folder({ [`A.${language}`]: asFile(functions.join("\n")) }), `A.${language}`);
}

function expectAgreement({ both, onlyOurs, onlyTheirs }, least) {
  expect({ onlyOurs, onlyTheirs }).toEqual({ onlyOurs: [], onlyTheirs: [] });
  expect(both).toBeGreaterThan(least);
}

test.skipIf(lacks("mvn"))("Java agrees with the Checker Framework", async () => {
  const members =
    "class E extends RuntimeException {} interface R extends AutoCloseable { void close(); } void use(int x) {} native int g(int... x);";
  const typed = (code) =>
    code
      .replaceAll("int a, int b", "boolean a, boolean b")
      .replaceAll("R r = a", "R r = null")
      .replace(/\n\}\n/g, "\nreturn 0; }\n");
  // Left out: what would not compile with these types, and `System.exit`, after which its graph goes on.
  const file = fileOfTraps("java", /switch|exit|\[|b = |&&|\|\|/, (code) => `class A { ${members}\n${typed(code)} }`);
  expectAgreement(await compareJava([file]), 50);
});

test("JavaScript agrees with ESLint", async () => {
  const files = sourceFilesIn(join(root, "node_modules", "commander", "lib"), "js");
  expectAgreement(await compareJavaScript(files), 500);
});

test.skipIf(lacks("gcc"))("C agrees with gcc", async () => {
  const file = fileOfTraps(
    "c",
    /\[|#|for_each|ELSE|int x|true|\(x = /,
    (code) => `void exit(int); void use(int);\n${code.replaceAll("; ", ";\n")}`,
  );
  expectAgreement(await compareC([file]), 30);
});

test.skipIf(lacks("go", "version"))("Go agrees with go/cfg", async () => {
  const library = join(execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim(), "src");
  expectAgreement(await compareGo([join(library, "strings", "strings.go"), join(library, "path", "match.go")]), 500);
});

const TESTS = `import shlex, textwrap, unittest
class Tests(unittest.TestCase):
    def test_all(self):
        textwrap.shorten(textwrap.dedent(shlex.__doc__ * 9), 30)
        textwrap.wrap("a long-winded " + "w" * 30, 8, max_lines=3)
        shlex.split("a 'b c' \\\\d # e", comments=True)
        shlex.split("'a")
`;

test.skipIf(lacks("python3"))("every step and value of a Python trace is an edge", async () => {
  const tests = folder({ "traced.py": TESTS });
  const { steps, origins } = await comparePython("python3", ["shlex:traced", "textwrap:traced"], tests);
  expect([...steps.onlyTheirs, ...origins.onlyTheirs]).toEqual([]);
  expect(Math.min(steps.both, origins.both)).toBeGreaterThan(100);
});
