// Functions that an `#if` splits, in files with a syntax error.
import { describe, expect, test } from "vitest";
import { openParser } from "../../src/index.js";
import { languageNamed } from "../../src/languages/registry.js";
import { findFragments } from "../../src/mine/fragments.js";
import { ParsedFile } from "../../src/mine/parsed-file.js";
import type { Parser } from "../../src/parsers/parser.js";
import { lines } from "./damage-cases.js";

const parsers = new Map<string, Parser>();

/** What becomes of each function, after the line of its name. */
async function read(language: string, text: string): Promise<{ hasError: boolean; found: string[] }> {
  const parser = parsers.get(language) ?? (await openParser("tree_sitter", language));
  parsers.set(language, parser);
  const parsed = new ParsedFile(await parser.parse(text), parser.syntax, null, languageNamed(language).heads);
  const found = findFragments("function", { file: "a", path: "a", project: null, language }, parsed)
    .map(({ id, root, damage, function: info }) => {
      const sound = info?.isBlank ? "blank" : "written";
      return `${id.split(":")[1]} ${damage ? "damaged" : parsed.syntaxErrorIn(root) ? "marked" : sound}`;
    })
    .sort((one, other) => parseInt(one) - parseInt(other));
  return { hasError: parsed.syntaxErrorIn(0) !== undefined, found };
}

const outcomes = async (language: string, text: string): Promise<string[]> => (await read(language, text)).found;

const either = (first: string, ...others: string[]): string =>
  ["#if X", first, ...others.flatMap((branch, at) => [others[at + 1] ? "#elif Y" : "#else", branch]), "#endif"].join(
    "\n",
  );
const inClass = (member: string, name = "A"): string =>
  lines(
    "namespace n {",
    `class ${name} {`,
    "public:",
    member,
    "int f() { return 1; }",
    "};",
    "int g() { return 2; }",
    "}",
  );
const inFile: Record<string, (code: string) => string> = {
  c: (code) => lines("struct s { int a; };", code, "int f() { return 1; }", "int g() { return 2; }"),
  cpp: inClass,
  cs: (code) => lines("namespace N {", "class A {", code, "int f() { return 1; }", "int g() { return 2; }", "}", "}"),
};

const BODY = "\n{ init(a); }";
const TWO_HEADS = either("int h(int a)", "int h(long a)");
const TWO_BRACES = `${either("int h(int a) {", "int h(long a) {")}\n  return a;\n}`;
const IN_ALL = {
  "two heads": TWO_HEADS + BODY,
  "three heads": either("int h(int a)", "int k(short a)", "long h(long a)") + BODY,
  "a head that is never taken": either("int h(int a)", "int h(short a)", "int h(long a)").replace("X", "0") + BODY,
  "nested conditionals": either(TWO_HEADS, "int h(char a)") + BODY,
  "a brace in each branch": TWO_BRACES,
  "spaces in the directives": TWO_BRACES.replaceAll("#", "#  "),
  "two ends of the parameters": `int h(int b,\n${either("  int a)", "  long a)")}${BODY}`,
  "two bodies": `int h(int a)\n${either("{ return 3; }", "{ return 4; }")}`,
};
const CASES = {
  c: IN_ALL,
  cpp: {
    ...IN_ALL,
    "two constructors": either("A(int a)", "A(long a)") + BODY,
    "two constructors with initializers": either("A(int a) : b(a)", "explicit A(long a) : b(a), c(0)") + BODY,
    "initializers in braces": either("A(int a) : b{a}", "A(long a) : b{a}, c{0}") + BODY,
    "shared initializers": `${either("A(int a)", "A(long a)")}\n  : b(a), c(0)${BODY}`,
    "two lists of initializers": `A(int a)\n${either("  : b(a)", "  : c(a), d(0)")}${BODY}`,
    "a further initializer": `A(int a) : b(a)\n#if X\n  , c(a)\n#endif${BODY}`,
  },
  cs: {
    ...IN_ALL,
    "two constructors": either("public A(int a) : base(a)", "A(long a) : this(a, 0)") + BODY,
    "two heads before an arrow": `${either("int H(int a)", "int H(long a)")}\n  => a;`,
    "two arrows": `int H(int a)\n${either("  => 3;", "  => 4;")}`,
  },
};

/** Deletes each token before an offset that is in no directive, one at a time. */
async function expectThreeFunctions(language: string, text: string, before: number): Promise<void> {
  expect((await outcomes(language, text)).map((outcome) => outcome.split(" ")[1])).toEqual(Array(3).fill("written"));
  for (const { index, 0: token } of text.slice(0, before).matchAll(/^#.*|\w+|=>|\S/gm)) {
    if (token.startsWith("#")) continue;
    const broken = text.slice(0, index) + text.slice(index + token.length);
    const { hasError, found } = await read(language, broken);
    if (hasError) expect(found, broken).toHaveLength(3);
  }
}

describe.each(Object.entries(CASES))("%s", (language, cases) => {
  test.each(Object.entries(cases))("a function with %s is written or counted once", async (_, code) => {
    const text = inFile[language](code);
    // The functions that follow are the same in every case.
    await expectThreeFunctions(language, text, code === IN_ALL["two heads"] ? text.length : text.indexOf("int f"));
  });
});

test.each(["blob (int a)", "blob (int a) NOEXCEPT : b (a)", "~blob ()"])("%s needs no capital", async (head) => {
  const code = either(head, head) + BODY;
  const text = inClass(code, "blob");
  expect(await outcomes("cpp", text.replace("namespace ", ""))).toHaveLength(3);
  expect(await outcomes("cpp", text.replace("class ", ""))).toHaveLength(3);
});

test("a swallowed function is counted under its first head", async () => {
  const text = inClass(TWO_HEADS + BODY).replace("namespace ", "");
  expect(await outcomes("cpp", text)).toEqual(["5 damaged", "10 damaged", "12 written"]);
});

test("a function that was read from its second head on is not written", async () => {
  const text = inClass(TWO_BRACES).replace("class ", "");
  expect(await outcomes("cpp", text)).toEqual([
    "5 damaged",
    expect.stringMatching(/^11 /),
    expect.stringMatching(/^13 /),
  ]);
});

test("whole functions in two branches stay two, and so does one that runs on into the next conditional", async () => {
  const whole = either("int h(int a) {\n  return 3;\n}", "int h(long a) {\n  return 4;\n}");
  expect(await outcomes("c", inFile.c(whole).replace("{", ""))).toHaveLength(4);
  const open = `#if Y\nint k(int a) {\n  if (a) {\n    return 3;\n}\n#endif\n${TWO_HEADS}${BODY}`;
  expect(await outcomes("c", inFile.c(open))).toHaveLength(4);
});

test("a function that a macro names in each branch is counted once", async () => {
  const code = `${either("TEST(a, b) {", "TEST(a, c) {")}\n  run();\n}`;
  expect(await outcomes("cpp", inFile.c(code).replace("{", ""))).toHaveLength(3);
});

test("a function whose heads an error has parted from it is not sound", async () => {
  const neverTaken = TWO_HEADS.replace("X", "0") + "\n{\nreturn 0;\n}";
  const inNamespace = lines("namespace N {", "class A", neverTaken, "int f() { return 1; }", "}", "class B {}", "}");
  expect(await outcomes("cs", inNamespace)).toContain("6 marked");
  const template = either("    <class T>\n  int h(T a)", "  int h(long a)") + "\n  {\n    return 0;\n  }";
  expect(await outcomes("cpp", lines("class A {", "public:", template, "};"))).toEqual(["5 marked"]);
});

test("a local class keeps its declarations, in a function that a macro names", async () => {
  const text = lines("TEST(a, b) {", "  struct A {", "    A() = default;", "  };", "}", "int g() { return 1 + ; }");
  expect(await outcomes("cpp", text)).toEqual(["1 written", "3 blank", "6 marked"]);
});

test("without indentation, a function that took the brace of its class is not written", async () => {
  const text = inClass("int h(int a) {\nreturn a;");
  expect(await outcomes("cpp", text)).toContain("4 damaged");
});
