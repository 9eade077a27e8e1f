import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { storedLeaves } from "../../../bench/compare-trees.js";
import { listParsers, openParser, splitFunctions } from "../../../src/index.js";
import { openRecognizer } from "../../../src/parsers/antlr/definition.js";
import { antlr as python } from "../../../src/languages/python/antlr.js";
import { DROP, project } from "../../../src/tree/projection.js";
import { folder, root, treemill } from "../../support.js";
import { describeLanguage } from "../language-suite.js";
import { signature } from "../signature.js";

const release = /3\.(\d+)\S*/.exec(spawnSync("python3", ["--version"], { encoding: "utf8" }).stdout ?? "");
const hasPython = release !== null || Boolean(process.env.CI);
/** The last Python 3 whose syntax each parser knows. */
const newest = { tree_sitter: 12, antlr: 13, ...(hasPython && { python_ast: Number(release?.[1]) }) };

const parsers = {};
for (const name of Object.keys(newest)) parsers[name] = await openParser(name, "py");
afterAll(() => Promise.all(Object.values(parsers).map((parser) => parser.close())));

const fixture = (file) => readFileSync(join(root, "test/fixtures/languages", file), "utf8");
async function tokensOf(name, text, comments) {
  const { tree } = await parsers[name].parse(text);
  return storedLeaves({ tree, parser: parsers[name] }, comments).map(({ token }) => token);
}

describeLanguage("py", {
  fixtures: {
    "shelf.py": [
      "class Shelf: constructor None __init__(self, float width, Book books, strict, str labels)",
      "class Shelf: @property größe(self)",
      'class Shelf: @functools.lru_cache @checks.each async Dict[str, List[Book]] find(self, "str, bytes" title, bool fuzzy)',
      "class Shelf: @staticmethod abstract() blank",
      "class Shelf: documented(self) blank",
      "class Shelf: idle(self) blank",
      "class Shelf: formatted(self)",
      "class Shelf: raw(self)",
      "class Label: text(cls, parts, styles)",
      "outer(items, key)",
      "function outer: inner(step)",
      "tabbed(match, case, type, print)",
    ],
  },
  masks: [
    ["def f(n):\n  return f(n - 1) + other.f(n) + g(f)\n", 3, 4],
    ["class A:\n  def f(self, f):\n    self.f(); cls.f(); super().f(); super(A, self).f(f=1); self.f.g()\n", 6, 8],
    ["@f.setter\ndef f():\n  self.a.f(); g().f(); self[0].f(); f()()\n  return f'{f(1)} f'\n", 4, 7],
  ],
  leaves: [
    ["@a.b\ndef f(x: int = 1, *, y) -> T: return x[1:] @ y\n", "a b def f x int = 1 * y T return x 1 : @ y"],
    ["from ..a import b\nc = {1: lambda: ...}, \\\n  2\n", "from . . a import b c = 1 lambda ... 2"],
    ["'a\\nb' f'c' f'd\\te{g!r:>4}'\n", "'a\\nb' f'c' d\\te g !r > 4"],
  ],
  broken: ["def f(:\n  pass\n", "def f()\n  pass\n", "x = (1,\n", "x = 'open\n", "a $ b\n"],
});

describe.each(Object.keys(parsers))("%s", (name) => {
  const functionsOf = async (text) => splitFunctions((await parsers[name].parse(text)).tree, parsers[name].syntax);

  test.runIf(newest[name] >= 12)("reads the syntax of 3.10 to 3.12", async () => {
    expect((await functionsOf(fixture("recent.py"))).map(signature)).toEqual([
      "class Box: U | None unpack(self, *Shapes values)",
      "route(command)",
      "function route: follow()",
    ]);
    const names = ["Pair", "Rest", "Call", "U", "one", "way", "rest", "y", "z", "depth", "others", "_", "group"];
    expect(await tokensOf(name, fixture("recent.py"), "keep")).toEqual(
      expect.arrayContaining([...names, "# inside a field"]),
    );
  });

  test.each([
    ['"""Words."""  # and a comment', '"""Words."""'],
    ["R'Words' \\\n    u'.'; pass", "R'Words' \\\n    u'.'"],
    ["# A comment first.\n  'Words'", "'Words'"],
    ...["'Words'.strip()", "'Words', 1", "'Words' f'{a}'", "b'Words'", "pass\n  'Words'"].map((body) => [body, null]),
  ])("the docstring of %j", async (body, literal) => {
    const [{ docNode }] = await functionsOf(`def f():\n  ${body}\n  return 1\n`);
    expect(docNode?.text ?? null).toBe(literal);
  });

  test("without its docstring, a function has the tree of one that never had it", async () => {
    const typesOf = async (text) => {
      const [{ node, docNode }] = await functionsOf(text);
      const actions = parsers[name].syntax.actions(node.tree, { punctuation: "drop", comments: "drop" });
      if (docNode) actions[docNode.index] = DROP;
      const { root: sample } = project(node.tree, node.index, actions);
      return sample.subtree().map(({ type }) => type);
    };
    expect(await typesOf("def f():\n  'a' 'b'\n  g()\n")).toEqual(await typesOf("def f():\n  g()\n"));
  });

  test("a function runs from its first decorator to the last comment that is indented as its body", async () => {
    const own = "@a\n@b\ndef f():\n  if c:\n    d  # one\n    # two\n\n  # three";
    const [{ node }] = await functionsOf(`# before\n${own}\n# after\n  # and after\ne\n`);
    expect(node.text).toBe(own);
  });

  test("docs/reference/trees.md shows what it gives", () => {
    const page = readFileSync(join(root, "docs/reference/trees.md"), "utf8");
    const cwd = folder({ "a.py": /```python\n([^]*?)```/.exec(page)[1] });
    const { stdout } = treemill(["show", "a.py", "--function", "inc", "--parser", name], { cwd });
    expect(page).toContain(`\`\`\`text\n${stdout.slice(stdout.indexOf("\n") + 1)}\`\`\``);
  });
});

describe.runIf(hasPython)("python_ast", () => {
  test("its version is the interpreter's", () => {
    const listed = listParsers().find(({ parser }) => parser === "python_ast");
    expect([parsers.python_ast.version, listed.version]).toEqual(Array(2).fill(`ast of CPython ${release[0]}`));
  });

  test.each([
    ["é = ('𝒳' # + \n ) + -ﬁ . ﬂ", "é|'𝒳'|+|-|ﬁ|ﬂ"],
    ["a is  not b not \\\n in c < (d) and not e or f", "a|is not|b|not in|c|<|d|and|not|e|or|f"],
    ["\fa **= 1\r\nb = '\f\u2028' @ c\rd", "a|**=|1|b|'\f\u2028'|@|c|d"],
    ["# coding: no-such-codec\nß = 'é\\d' + 1if a else b", "ß|'é\\d'|+|1|a|b"],
    ["from ...a.b import (c as d,\n e)\nimport f . g as h\nfrom . import *", "...|a|b|c|as|d|e|f|g|as|h|.|*"],
    ["async def f(a, *b): [c async for d in e]; global g, h", "async|f|a|*|b|c|async|d|e|g|h"],
    ["try: f(a=b, **c)\nexcept (D) as e: pass", "f|a|b|c|D|e"],
    ["('a' # 'no'\n  f'#{b!r:>{c}}{{' f'd')", "'a'|#|b|!r|>|c|{{|f'd'"],
    [
      "f'''é\n {a\n + f\"{b = }\"}\\N{BULLET}\\{c, d}''' + rf'\\N{e != 1}'",
      "é\n |a|+|b|=|\\N{BULLET}\\|c|d|+|\\N|e|!=|1",
    ],
    ["a = '\ud800' + b", "a|'\ud800'|+|b"],
  ])("places the leaves of %j", async (text, tokens) => {
    expect((await tokensOf("python_ast", text)).join("|")).toBe(tokens);
  });

  test.runIf(newest.python_ast >= 10)("places the names in patterns", async () => {
    const text = "match a:\n case [*b, (c) as d] | E(f, g=1, h=_) | {None: i, **j}: pass";
    expect((await tokensOf("python_ast", text)).join(" ")).toBe("a b c d E f g 1 h _ None i j");
  });

  test("reads a number of any length", async () => {
    expect(await tokensOf("python_ast", "9".repeat(5000))).toEqual(["9".repeat(5000)]);
  });

  test.each([
    ["a\n'𝒳é' + * b", /^line 2, column 9: invalid syntax/],
    ["a\nb = '\0'", /^line 2, column 6: unexpected NUL/],
    ["if a:\n    b\n  c\n", /^line 3, column \d+: unindent/],
  ])("refuses %j", async (text, message) => {
    await expect(parsers.python_ast.parse(text)).rejects.toMatchObject({
      reason: "syntax error",
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["brackets", `${"(".repeat(300)}${")".repeat(300)}`],
    ["blocks", Array.from({ length: 200 }, (_, depth) => `${" ".repeat(depth)}if a:\n`).join("")],
    ["operators", `${"-".repeat(20_000)}a`],
  ])("too many nested %s cost one file", async (_, text) => {
    await expect(parsers.python_ast.parse(text)).rejects.toMatchObject({ reason: "too deep" });
    expect(await tokensOf("python_ast", `a${" + a".repeat(1000)}`)).toHaveLength(2001);
  });
});

describe("the ANTLR grammar", async () => {
  const recognizer = await openRecognizer(python);

  test("`treemill setup antlr` sets it up, and Java's too", () => {
    expect(treemill(["setup", "antlr"]).status).toBe(0);
    const pairs = listParsers().filter(({ parser, ready }) => parser === "antlr" && ready);
    expect(pairs.map(({ language }) => language)).toEqual(["java", "py"]);
  });

  test.each([
    fixture("shelf.py"),
    fixture("recent.py"),
    "def f[T = int, *U = *V, **W = []](): pass",
    "match (a):\n case (b): match(a)\n case [*_] | {}: match[a]: int\nmatch -a:\n case -1: match - a\ntype type = type",
    "with (a): pass\nwith (a, b) as c, (d).e: pass\nwith (a as b): pass\nwith (yield): pass",
    "for *a, b.c[d] in *e, f: x = [g for h in i if j if not k in l for m in n or o]",
    "a = b = yield; c: d = yield e, f; g[h:=1, *i, ::] += lambda j=1, /, *, k, **l: m if n else o;",
    "a = 0_0 + 0B_1 + 0o7 + 1. + .1e1_0J + 09.5 + 1if b else 2 .c",
    "a = Rb'\\'' + '''b''c\\''''; d = \"e\\\r\nf\"",
    "if a:\n\tb\n\f\n  # c\n        d\n\fe # f",
  ])("SLL prediction alone accepts %j", (text) => {
    const before = recognizer.retries;
    recognizer.recognize(text);
    expect(recognizer.retries).toBe(before);
  });

  test.each([
    ["f'a' f'{b:=5}{(c:=5)}{d[e:]!r:\">{f}}'", "f'a'|b|=|5|c|:=|5|d|e|:|r|\">|f"],
    ['f"""a"b""{c}\\{d}\\N{BULLET}{{"""', 'a"b""|c|\\|d|\\N{BULLET}{{'],
    ["rf'\\N{a}' f'{f'{b != {c}}'}'", "\\N|a|b|!=|c"],
  ])("splits %s", async (text, tokens) => {
    expect((await tokensOf("antlr", text)).join("|")).toBe(tokens);
  });

  test.each([
    ["-a ** -b ** c * d", "{{- {a ** {- {b ** c}}}} * d}"],
    ["a | b ^ c & d << e + f", "{a | {b ^ {c & {d << {e + f}}}}}"],
    ["not a is not b and c or d", "{{{not {a is not b}} and c} or d}"],
    ["await a.b ** c if d else e", "{{{await {a . b}} ** c} if d else e}"],
  ])("groups %s", async (text, expected) => {
    const grouped = ({ isLeaf, token, children }) => {
      if (isLeaf) return token;
      return children.length === 1 ? grouped(children[0]) : `{${children.map(grouped).join(" ")}}`;
    };
    expect(grouped((await parsers.antlr.parse(text)).tree.root.children[0])).toBe(expected);
  });

  test.each([
    ["a\n  b\n", "line 2, column 3: unexpected INDENT"],
    ["a = \nb\n", "line 1, column 4: unexpected NEWLINE"],
    ["if a:\n    b\n  c\n", "line 3, column 3: no outer block is indented this far"],
    ["if a:\n  b(\n", "line 3, column 1: unexpected end of file"],
    ["a)\n", 'line 1, column 2: unexpected ")"'],
    ["f'{a}}'\n", 'line 1, column 6: unexpected "}\'"'],
    ["print '😀', 1\n", "line 1, column 7: unexpected \"'😀'\""],
  ])("refuses %j", async (text, message) => {
    await expect(parsers.antlr.parse(text)).rejects.toMatchObject({ reason: "syntax error", message });
  });
});
