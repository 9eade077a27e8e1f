import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { modelCommand } from "../probe/support.js";
import { contents, folder, treemill } from "../support.js";

const SOURCE = "\ufeffclass A {\r\n  int f(int a, int b, int c) { return a + b + c; }\r\n}\r\n";

function inFolder(files) {
  const cwd = folder(files);
  return {
    cwd,
    run: (command, ...more) => treemill(["transform", ...command.split(" "), ...more], { cwd }),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
  };
}

test("a folder keeps its paths and its other bytes, and what does not parse is listed and copied", () => {
  const { cwd, run, read } = inFolder({
    "src/p/A.java": SOURCE,
    "src/B.java": "class B { int f( }",
    "src/C.java": Buffer.from("// \xe9", "latin1"),
  });
  const { stdout, stderr } = run("src --kind rename_parameter -o out");
  expect(stdout).toContain("3 inputs, of which 2 cannot be read or parsed");
  expect(stderr).toMatch(/B\.java: syntax error: line 1/);
  const [{ to }] = JSON.parse(read("out/transform.jsonl").trim().split("\n").at(-1)).changed;
  expect(contents(join(cwd, "out"), ["transform.jsonl", "transform-files.json"])).toEqual({
    ...contents(join(cwd, "src")),
    "p/A.java": SOURCE.replaceAll(/\ba\b/g, to),
  });

  expect(run("src --kind abstract -o out")).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  expect(run("src --kind abstract -o src/out").stderr).toContain("overlaps the input");
  expect(run("src --kind loop-exchange --language python -o other").stderr).toContain("takes only java");
  expect(run("src --kind loops -o other").stderr).toContain("loop-exchange");
});

test("a seed decides the site and the name", () => {
  const { run, read } = inFolder({ "A.java": SOURCE });
  const results = [1, 1, 2, 3, 4].map(
    (seed) => (run(`A.java --kind rename-parameter --sites random --seed ${seed} -o out --force`), read("out/A.java")),
  );
  expect(results[0]).toBe(results[1]);
  expect(new Set(results.map((text) => text.includes("int a,"))).size).toBe(2);
});

test("names come from a corpus, or from a model that fills masks", () => {
  const { run, read } = inFolder({ "A.java": SOURCE, "corpus/B.java": "class B { void g(int b, int width) {} }" });
  run("A.java --kind rename-parameter --names-from corpus -o one");
  expect(read("one/A.java")).toContain("return width + b + c;");
  run("A.java --kind rename-parameter -o two --names-command", modelCommand("fill"));
  expect(read("two/A.java")).toContain("return masks2 + b + c;");
});

test("lines stay lined up with their references, and a table keeps its columns", () => {
  const { run, read } = inFolder({
    buggy: "void f ( ) { g ( a == 1 ) ; }\r\nnot ( code\r\nvoid f ( ) { }\r\n",
    fixed: "void f ( ) { g ( a == 2 ) ; }\nx ;\nvoid f ( ) { }\n",
    "rows.csv": "Code,label\nreturn a == 1;,yes\n",
  });
  run("buggy --references fixed --kind reorder-condition -o out");
  expect(read("out/buggy")).toBe("void f ( ) { g ( 1 == a ) ; }\nnot ( code\nvoid f ( ) { }\n");
  expect(read("out/fixed")).toBe("void f ( ) { g ( 2 == a ) ; }\nx ;\nvoid f ( ) { }\n");
  run("rows.csv --kind reorder-condition -o table");
  expect(JSON.parse(read("table/rows.jsonl"))).toEqual({ Code: "return 1 == a;", label: "yes" });
});

test("--keep spares names, and counts their sites as declined", () => {
  const { run, read } = inFolder({ "A.java": SOURCE });
  expect(run("A.java --kind abstract --keep f,a --keep c -o out").stdout).toMatch(/its name is to be kept +3/);
  expect(read("out/A.java")).toContain("int f(int a, int VAR_1, int c) { return a + VAR_1 + c; }");
});

test("snippets in Latin-1 are read with --encoding, and written as UTF-8", () => {
  const { run, read } = inFolder({ lines: Buffer.from('g(a == "\xe9");\n', "latin1") });
  run("lines --kind reorder-condition --encoding latin1 -o out");
  expect(read("out/lines")).toBe('g("é" == a);\n');
});
