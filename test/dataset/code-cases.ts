// What a sample's `code` is, under every parser. Each case is a source, the code of its first sample, and any config.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { wrongSpans } from "../../bench/wrong-spans.js";
import { sampleCode } from "../../src/dataset/code/sample-code.js";
import { listParsers, openParser } from "../../src/index.js";
import { parseSource } from "../../src/mine/parsed-file.js";
import { Sampler } from "../../src/mine/sampler.js";
import { resolveSettings } from "../../src/mine/settings/resolve.js";
import { loadSteps } from "../../src/mine/steps.js";
import { TokenTable } from "../../src/tree/token-table.js";

const keeps = { parser: { comments: "keep", punctuation: "keep" } };
const docstring = { label: "docstring" };
const row = { label: "column", row: { id: null, label: "1" } };

const cases = {
  py: [
    ["class A:\n    @a\n    @b(1,\n       2)\n    def f(s):\n        x", "@a\n@b(1,\n   2)\ndef f(s):\n    x"],
    ["class A:\n\t@a\n\tasync def f(s):\n\t\tif s:\n\t\t\tx", "@a\nasync def f(s):\n\tif s:\n\t\tx"],
    ['class A:\n  def f():\n    x = """😀\n    a\nb\n  """', 'def f():\n  x = """😀\n    a\nb\n  """'],
    ['class A:\n  def f():\n    x = f"""{a}\n    {b}\n  """', 'def f():\n  x = f"""{a}\n    {b}\n  """'],
    ["class A:\n  def f():\n    x = 'a\\\n    b'", "def f():\n  x = 'a\\\n    b'"],
    ["class A:\n  def f():\n    x = 1 + \\\n2 + \\\n      3", "def f():\n  x = 1 + \\\n2 + \\\n    3"],
    ["class A:\n  def f():\n    x = [\n1,\n 2,\n    3]", "def f():\n  x = [\n1,\n 2,\n  3]"],
    ["class A:\n  def f():\n    x\n# a\n    y  # b\n    # c", "def f():\n  x\n  y"],
    ["class A:\n  def f():\n    x\n# a\n    y  # b\n    # c", "def f():\n  x\n# a\n  y  # b\n  # c", keeps],
    ["class A:\n  def f():\n    x\n\f    y", "def f():\n  x\n  y"],
    ['class A:\n  def f():\n    """Adds."""  # a\n    # b', "def f():\n  pass"],
    ['def f():\n  def g(): "a"\n  return g', "def f():\n  def g(): pass\n  return g"],
    ['def f(): "Adds."; x', "def f(): pass; x"],
    ['def f():\n  """Adds\n  one."""\n\n  x', "def f():\n\n  x", docstring],
    ['def f():\n  "Adds" \\\n  " one."\n  # a', "def f():\n  pass\n  # a", { ...docstring, ...keeps }],
    ["  # a\nif x:\n  y\n", "if x:\n  y\n", { label: "file name" }],
    ["# a\n    if x:\n        y\n    z", "if x:\n    y\nz", row],
    ["    @a\n    def f():\n        x", "@a\ndef f():\n    x", row],
    ["@a\n    def f():\n        x", "@a\ndef f():\n    x", row],
  ],
  java: [
    ["class A {\n  /** Adds. */\n  @B\n  int f() {\n    g(/* a */1); // b\n  }\n}", "@B\nint f() {\n  g( 1);\n}"],
    ["class A {\n  /** Adds. */\n  int f() {\n    g();\n  }\n}", "int f() {\n  g();\n}", { ...docstring, ...keeps }],
    ['class A {\n  void f() {\n    g("""\n      a\n  """);\n  }\n}', 'void f() {\n  g("""\n      a\n  """);\n}'],
    ["class A {\n    void f() {\n\tg();\n        g();\n    }\n}", "void f() {\n    g();\n    g();\n}"],
    ["class A { int/* a *//* b */f() {\n  /* c */ /* d */\n  /* e\n */ g(); } }", "int f() {\n  g(); }"],
  ],
  c: [
    ["  int f() {\n#define A b\\\n  c\n  }", "int f() {\n#define A b\\\n  c\n}"],
    ["int f() {\n  g(); \\\n  /* a */\n  h();\n}", "int f() {\n  g(); \\\n\n  h();\n}"],
  ],
  js: [["class A {\n  f() {\n    g(`a\n  ${b}\n  `);\n  }\n}", "f() {\n  g(`a\n  ${b}\n  `);\n}"]],
  rb: [
    [
      "class A\n  def f\n    g <<~B\n      a\n      #{b}\n    B\n  end\nend",
      "def f\n  g <<~B\n      a\n      #{b}\n    B\nend",
    ],
  ],
  php: [
    [
      "<?php class A {\n  function f() {\n    g(<<<B\n    a\n    $b\n    B);\n  }\n}",
      "function f() {\n  g(<<<B\n    a\n    $b\n    B);\n}",
    ],
  ],
  go: [["package a\nfunc f() {\n\t// a\n\tg(`\n// b\n`) // c\n}", "func f() {\n\tg(`\n// b\n`)\n}"]],
  rs: [["impl A {\n  fn f() {\n    /// a\n    let x = 1;\n  }\n}", "fn f() {\n  let x = 1;\n}"]],
};

/** Runs every case under those parsers that pass `isWanted`. */
export function describeCode(isWanted) {
  const pairs = listParsers().filter(({ parser, language }) => isWanted(parser) && language in cases);
  describe.each(pairs)("code of $language under $parser", (pair) => {
    const { language } = pair;
    let parser;
    beforeAll(async () => {
      parser = await openParser(pair.parser, language);
    });
    afterAll(() => parser?.close());

    // srcML reads no text blocks.
    const own = cases[language].filter(([text]) => pair.parser !== "srcml" || !text.includes('"""'));
    test.each(own.map(([text, code, config = {}]) => [text, code, config]))(
      "%j",
      async (text, code, { row, ...config }) => {
        for (const compressBeforeSaving of [false, true]) {
          const settings = await resolveSettings({ label: "none", filters: [], compressBeforeSaving, ...config });
          const source = { file: "/a/code", path: "code", language, content: { text, hasBadBytes: false }, row };
          const setup = { settings, steps: await loadSteps(settings), tokens: new TokenTable("subtokens") };
          const sampler = new Sampler(setup, source, await parseSource(source, parser, settings));
          const sample = sampler.sample(sampler.fragments()[0]);
          expect(sampleCode(sample)).toBe(code);
          expect(wrongSpans(sample)).toEqual([]);
        }
      },
    );
  });
}
