import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openParser, splitFunctions } from "../../src/index.js";
import { isInstalled } from "../support.js";

const isSkipped = !isInstalled("python3") && !process.env.CI;
if (isSkipped) console.warn("Skipping srcml: python3 is not installed.");

test.skipIf(isSkipped)("srcml notices a missing semicolon in C#, and reads `?.` across lines", async () => {
  const parser = await openParser("srcml", "cs");
  onTestFinished(() => parser.close());
  const problemsIn = async (code) =>
    (await parser.parse(`class A { int G() => 1; void F() { ${code} } }`)).problems.map((each) => each.description);
  expect(await problemsIn("return a")).toEqual(['missing ";"']);
  for (const code of ["G()", "if (a) return b else H();", "if (a) G(); else throw b", "F(() => { G() });"])
    expect(await problemsIn(code), code).toEqual(['missing ";"']);
  for (const code of ["if (a) G() else H();", "if (a) b.G() else H();", "G() H();", "G(1) int x = 1;", "G() return;"])
    expect(await problemsIn(code), code).toEqual(['missing ";"']);
  for (const code of [
    "(int, int) a = G(); (int, int) L() { return a; }",
    "var a = from b in G() where H(b) select I(b);",
    "var a = G() is B b ? G() as C : G() switch { _ => G() with { D = 1 } };",
    "try { } catch (E) when (G()) { } lock (a) G(); using (G()) H(); fixed (int* p = a) G();",
    "F(() => { a?\n.B(); }); return a;",
    "var a = new B { C = () => { G(); }, D = 1 };",
    "var a = new B { C = delegate { G(); }, D = 1, E = 2 };",
    "return b switch { 1 => G(), _ => throw new E() };",
    "var a = c ? throw new E() : 1;",
    "F(c ? 1 : throw new E());",
    "await foreach (var a in b) { G(); }",
    "await using (var a = b) { G(); }",
  ])
    expect(await problemsIn(code), code).toEqual([]);
});

describe.skipIf(isSkipped)("srcml finds a C function", () => {
  let parser;
  beforeAll(async () => {
    parser = await openParser("srcml", "c");
  });
  afterAll(() => parser?.close());

  test.each([
    ["copy_name(char *dst) { g(); }", "copy_name"],
    ["static f(a, b) char *b; { g(); }", "f"],
    ["static __printf(2, 3) int say(int a, ...) { g(); }", "say"],
  ])("%s", async (text, name) => {
    const { tree, problems } = await parser.parse(`int before;\n${text}\nint after(void) { h(); }\n`);
    expect(problems).toEqual([]);
    expect(splitFunctions(tree, parser.syntax).map((info) => [info.name, info.node.text])).toEqual([
      [name, text],
      ["after", "int after(void) { h(); }"],
    ]);
  });
});
