import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bin, examples, folder, isInstalled, treemill } from "../support.js";

const stack = join(examples, "train/collections/Stack.java");

describe("mine", () => {
  test("without a config, it accounts for everything on standard output", () => {
    const cwd = folder({
      "src/A.java": "class A { A() {} int one() { return 1; } void blank() {} int bad() { return 1 } }",
      "src/B.java": "\0",
      "src/notes.txt": "",
    });
    const { status, stdout, stderr } = treemill(["mine", "src", "-o", "out", "--threads", "1"], { cwd });
    expect(status).toBe(0);
    expect(stderr).toContain("Mining 2 files");
    expect(stderr).not.toContain("\x1b");
    expect(stdout.split("\n").slice(0, 8)).toEqual([
      "2 source files, beside 1 other",
      "  1 partly parsed",
      "  1 skipped: binary",
      "4 functions",
      "  1 written to java/data",
      "  1 dropped: no constructors",
      "  1 dropped: no blank functions",
      "  1 skipped: syntax error",
    ]);
    expect(stdout).toMatch(/out.skipped.jsonl[^]*Wrote 1 sample .* to .*out\n$/);
  });

  test("flags override the config, and --json prints one document", () => {
    const cwd = folder({ "c.yml": "inputDir: nowhere\noutputDir: a\nstorage: code2vec" });
    const flags = ["-o", "b", "--set", "storage.length=4", "--preset", "astminer", "--parser", "Tree Sitter", "--json"];
    expect(JSON.parse(treemill(["mine", "c.yml", examples, ...flags], { cwd }).stdout)).toMatchObject({
      outputDir: "b",
      config: { normalization: "astminer", storage: { name: "code2vec", length: 4 } },
      holdouts: { java: { train: 10, val: 2, test: 2 } },
    });
  });

  test("--storage and --language take lists, and may be repeated", () => {
    const cwd = folder({
      "in/a.py": "def f(): return 1",
      "in/a.go": "package a\nfunc f() { g() }",
      "in/a.c": "int f() { g(); }",
    });
    const flags = "--storage tokens,graph --storage parquet --language py --language go --json".split(" ");
    const { storages, holdouts } = JSON.parse(treemill(["mine", "in", "-o", "out", ...flags], { cwd }).stdout);
    expect(storages.map(({ folder }) => folder)).toEqual(["tokens", "graph", "parquet"]);
    expect(Object.keys(holdouts).sort()).toEqual(["go", "py"]);
    expect(treemill(["train", "out/parquet", "-o", "model"], { cwd }).stderr).toMatch(/Give the folder above it/);
    expect(treemill(["train", "out", "-o", "model", "--model", "a/b"], { cwd }).stderr).toMatch(
      /write huggingface:a\/b/,
    );
  });

  test.each([
    [["mine"], /missing required argument/],
    [["mine", "."], /-o/],
    [["mine", "c.yaml"], /^error: c.yaml:3:1: labl: unknown key. Did you mean "label"/],
    [["mine", "absent.yaml"], /absent.yaml cannot be read/],
    [["mine", "absent", "-o", "out"], /absent does not exist/],
    [["mine", ".", "-o", "out", "--threads", "many"], /--threads: numOfThreads: expected a whole number/],
    [["mine", ".", "-o", "out", "--set", "seed"], /expected key=value/],
    [["mine", ".", "-o", "out", "--forse"], /Did you mean --force/],
    [["mien"], /Did you mean mine/],
    [["setup", "nativ"], /Did you mean "native"/],
    [["show", "c.yaml"], /It reads .java/],
    [["show", stack, "-f", "pusj"], /Did you mean "push"/],
  ])("%j exits 2 and writes nothing", (args, message) => {
    const cwd = folder({ "c.yaml": "inputDir: .\noutputDir: out\nlabl: file name" });
    const { status, stdout, stderr } = treemill(args, { cwd });
    expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(existsSync(join(cwd, "out"))).toBe(false);
  });

  test("a failure exits 1, with a stack trace only under --verbose", () => {
    const cwd = folder();
    const [plain, verbose] = [[], ["--verbose"]].map((flags) =>
      treemill(["mine", ".", "-o", "out", ...flags], { cwd }),
    );
    expect([plain.status, plain.stderr]).toEqual([1, 'error: No sample came out: there is no source file in ".".\n']);
    expect(verbose.stderr).toMatch(/^ {4}at /m);
  });

  test.skipIf(!isInstalled("script"))("a terminal gets a bar with the rate and the time left", () => {
    const env = { ...process.env, TERM: "xterm", NODE: process.execPath, BIN: bin, INPUT: examples };
    const command = 'stty cols 100; "$NODE" "$BIN" mine "$INPUT" -o out --threads 1';
    const { stdout } = spawnSync("script", ["-qec", command, "/dev/null"], { cwd: folder(), env, encoding: "utf8" });
    expect(stdout).toMatch(/[█░]{20} \d+% {2}\d\/4 files, [\d.]+ [kM]B\/s, [\d.]+ s left/);
  });
});

describe("show", () => {
  test("a function's tree, by name or by line", () => {
    const expected = `# Stack.java:15:20  label: is|empty
method_declaration
  modifiers
    public
  type: boolean_type  boolean
  name: identifier  METHOD_NAME
  parameters: formal_parameters  <E>
  body: block
    return_statement
      return
      binary_expression
        left: identifier  size
        operator: ==
        right: decimal_integer_literal  0
`;
    expect(treemill(["show", stack, "--function", "isEmpty"]).stdout).toBe(expected);
    expect(treemill(["show", stack, "-f", "16"]).stdout).toBe(expected);
  });

  test("path contexts, within the config's limits", () => {
    const args = ["show", stack, "-f", "isEmpty", "--paths", "--set", "storage={length: 3, width: 1}"];
    expect(treemill(args).stdout.split("\n").slice(3, 5)).toEqual([
      "size,identifier|binary_expression|==,==",
      "==,==|binary_expression|decimal_integer_literal,0",
    ]);
    expect(JSON.parse(treemill([...args, "--json"]).stdout).samples).toMatchObject([
      { name: "isEmpty", contexts: { length: 4 } },
    ]);
  });

  test("a broken file, with a warning", () => {
    const { status, stdout, stderr } = treemill(["show", "A.java"], { cwd: folder({ "A.java": "class A { # }" }) });
    expect([status, stdout, stderr]).toEqual([
      0,
      expect.stringContaining("ERROR"),
      expect.stringContaining("line 1, column 11"),
    ]);
  });

  test("a chain of 10,000, in output that grows in proportion", () => {
    const cwd = folder({ "A.java": `class A { void f() { if (a) b();${" else if (a) b();".repeat(10_000)} } }` });
    const { stdout } = treemill(["show", "A.java"], { cwd });
    expect(stdout.match(/if_statement/g)).toHaveLength(10_001);
    expect(stdout.length).toBeLessThan(15_000_000);
    for (const flag of ["--json", "--paths"]) expect(treemill(["show", "A.java", flag], { cwd }).status).toBe(0);
  });
});

test("parsers", () => {
  expect(treemill(["parsers"]).stdout).toMatch(/^tree_sitter +java +ready +tree-sitter-java 0.23.5/m);
  expect(JSON.parse(treemill(["parsers", "--json"]).stdout).parsers).toContainEqual(
    expect.objectContaining({ parser: "tree_sitter", language: "java", ready: true }),
  );
});
