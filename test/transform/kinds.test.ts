import { expect, test } from "vitest";
import { rewritten } from "./support.js";

const method = (body) => `void f(int a, String s) { ${body} }`;

test.each([
  ["rename-variable", "int key = keys.get(a); g(key, this.key);", "int n1 = keys.get(a); g(n1, this.key);"],
  ["insert-log", "g();", 'System.out.println("log"); g();'],
  ["insert-try-catch", "int ex = 1; g();", "int ex = 1; try { g(); } catch (Exception ex2) { throw ex2; }"],
  ["boolean-exchange", "boolean b = false; b |= a > 1; g(b, !b);", "boolean b = true; b &= !(a > 1); g(!b, b);"],
  ["loop-exchange", "for (int i = 0; i < a; i++) g(i);", "int i = 0; while (i < a) { g(i); i++; }"],
  ["loop-exchange", "for (; g(); a++) { if (h()) continue; }", "while (g()) { round: { if (h()) break round; } a++; }"],
  ["loop-exchange", "for (;; a++) { if (true) return; }", "while (true) { if (true) return; a++; }"],
  ["loop-exchange", "for (;; a++) { System.exit(1); }", "while (true) { System.exit(1); a++; }"],
  ["loop-exchange", "while (a > 0) a--;", "for (; a > 0; ) a--;"],
  [
    "switch-to-if",
    "switch (a) { case 1: case 2: g(); break; default: h(); }",
    "if (a == 1 || a == 2) { g(); } else { h(); }",
  ],
  ["switch-to-if", 'switch (g()) { case "x": h(); }', 'String selected = g(); if (selected.equals("x")) { h(); }'],
  ["switch-to-if", "if (a == 1) g(); else if (a == 2) return;", "switch (a) { case 1: g(); break; case 2: return; }"],
  ["reorder-condition", "g(s == null, a != h());", "g(null == s, h() != a);"],
])("%s turns %s", async (kind, before, after) => {
  expect((await rewritten(kind, method(before))).texts).toEqual([method(after)]);

  const spaced = (text) => text.match(/"\w*"|\w+|[=!|&]=|\|\||\+\+|--|\S/g).join(" ");
  expect((await rewritten(kind, spaced(method(before)))).texts).toEqual([spaced(method(after))]);
});

test.each([
  ["rename-variable", method("int in = 1; new Filter() { int g() { return in; } };"), "may inherit a field"],
  ["rename-parameter", "void f(@PathVariable String id) {}", "annotation"],
  ["rename-method", "@Override void f() {}", "overrides"],
  ["rename-method", "void add(int a) { add(text(a)); }", "overload"],
  ["rename-method", 'class A { void go() { find("go"); } }', "a string has its name"],
  ["insert-log", "class System { void f() {} }", "a System of its own"],
  ["loop-exchange", method("for (;; a++) { return; }"), "never reached"],
  ["loop-exchange", method("for (;; a++) { do try { break; } finally { return; } while (true); }"), "never reached"],
  ["loop-exchange", method("for (;; a++) { try { do g(); while (ON); } finally { g(); } }"), "may be unreachable"],
  ["loop-exchange", method("for (;; a++) { do g(); while (ON); }"), "may be unreachable"],
  ["switch-to-if", method("switch (g()) { case RED: h(); }"), "not known"],
  ["switch-to-if", method("switch (a) { case 1: g(); case 2: h(); }"), "fall through"],
  ["reorder-condition", method("g(size == h());"), "order"],
])("%s declines %s", async (kind, text, reason) => {
  expect(await rewritten(kind, text)).toMatchObject({
    texts: [text],
    changed: [],
    declined: [{ line: 1, reason: expect.stringContaining(reason) }],
  });
});

test("new lines follow the file's indentation, and comments stay", async () => {
  const before = "void f() {\n\tfor (int i = 0; i < 2; i++) { // each\n\t\tg(i,\n\t\t\t1);\n\t}\n}\n";
  const [loop] = (await rewritten("loop-exchange", before)).texts;
  expect(loop).toBe(
    "void f() {\n\tint i = 0;\n\twhile (i < 2) {\n\t\t// each\n\t\tg(i,\n\t\t\t1);\n\t\ti++;\n\t}\n}\n",
  );
  expect((await rewritten("insert-try-catch", before, { swallow: true })).texts[0]).toContain(
    "\t\ttry {\n\t\t\tg(i,\n\t\t\t\t1);\n\t\t} catch (Exception ex) {\n\t\t\tex.printStackTrace();\n\t\t}\n",
  );
});

test("a pair is changed alike", async () => {
  const pair = [
    "int f() { int a = 1; int b = 2; return a; }",
    "int f() { int n1 = 0; int b = 2; int a = 1; return a + b; }",
  ];
  expect((await rewritten("rename-variable", pair, { sites: "first" })).texts).toEqual(
    pair.map((text) => text.replaceAll(/\ba\b/g, "n2")),
  );

  const fix = [method("g(s == null);"), method("if (a == 0) return; g(s == null);")];
  expect((await rewritten("reorder-condition", fix, { sites: "first" })).texts).toEqual(
    fix.map((text) => text.replace("s == null", "null == s")),
  );

  const unsafe = [method("g(size == 1);"), method("g(size == h());")];
  expect((await rewritten("reorder-condition", unsafe)).texts).toEqual(unsafe);
});

test("each of several references is changed alike, and any of them can make a site unsafe", async () => {
  const sides = ["int f(int a) { return a; }", "int f() { return 0; }", "int f(int a) { return -a; }"];
  expect((await rewritten("rename-parameter", sides)).texts).toEqual(
    sides.map((text) => text.replaceAll(/\ba\b/g, "n1")),
  );

  const later = ["int f() { return 0; }", "int f(int b) { return b; }", "int f(int c, int b) { return b; }"];
  expect((await rewritten("abstract", later)).texts[2]).toBe("int METHOD_1(int VAR_2, int VAR_1) { return VAR_1; }");

  const unsafe = [method("g(size == 1);"), method("g(size == 1);"), method("g(size == h());")];
  expect((await rewritten("reorder-condition", unsafe)).texts).toEqual(unsafe);
});

test("abstract numbers names across a pair, and gives the mapping", async () => {
  const { texts, changed } = await rewritten("abstract", [
    "int up(int n) { return up(n - 1); }",
    "int up(int n) { int m = n; return m; }",
  ]);
  expect(texts).toEqual([
    "int METHOD_1(int VAR_1) { return METHOD_1(VAR_1 - 1); }",
    "int METHOD_1(int VAR_1) { int VAR_2 = VAR_1; return VAR_2; }",
  ]);
  expect(changed.map(({ from, to }) => `${from} ${to}`)).toEqual(["up METHOD_1", "n VAR_1", "m VAR_2"]);
});

test.each(["\r\n", "\r"])("lines that end in %j give the same code", async (end) => {
  const source = "void f(int a) {\n  // note\n  for (; g(); a++) { // why\n    if (h()) continue;\n    g();\n  }\n}\n";
  const [expected] = (await rewritten("loop-exchange", source)).texts;
  expect(expected).toContain("while");
  const { texts } = await rewritten("loop-exchange", source.replaceAll("\n", end));
  expect(texts).toEqual([expected.replaceAll("\n", end)]);
});

test("nested sites are indented level by level, except in a text block", async () => {
  const loops = (inner) => `void f() {\n  for (; a; a++)\n    for (; h(); b++)\n      ${inner}\n}\n`;
  expect((await rewritten("loop-exchange", loops("g(1,\n        2);"))).texts[0]).toBe(
    "void f() {\n  while (a) {\n    while (h()) {\n      g(1,\n        2);\n      b++;\n    }\n    a++;\n  }\n}\n",
  );
  const text = 'g("""\n      x\n      """);';
  expect((await rewritten("insert-try-catch", loops(text))).texts[0]).toContain(text);
});

test("sites may nest deeper than the call stack goes", async () => {
  const { changed } = await rewritten("reorder-condition", method(`g(true${" == true".repeat(12_000)});`));
  expect(changed).toHaveLength(12_000);
});
