// How the CPU time of each transformation grows with a file's size.
import { Random } from "../src/core/random.js";
import { CodeReader } from "../src/languages/code-reader.js";
import { languageNamed } from "../src/languages/registry.js";
import { applyTransformation } from "../src/transform/apply.js";
import { findTransformation } from "../src/transform/transformations.js";
import { check, heading } from "./report.js";

const [SMALL, LARGE] = [2000, 8000];

/** Gives a file with this many methods, statements or levels. */
type Shape = (count: number) => string;

const times = (count: number, make: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => make(at)).join("");

const JAVA_SITES = (at: number): string =>
  `boolean b${at} = true; for (int i = 0; i < a; i++) { if (b${at}) continue; g(i); } // note
  switch (a) { case 1: g(a); break; default: g(${at}); } if (a == 1) g(a); else if (a == 2) g(0);\n`;
const JAVA_LEVEL = (at: number): string =>
  `boolean b${at} = true; g(a); for (int i${at} = 0; i${at} != a; i${at}++) { switch (a) { case 1: `;

/** `func` gives a function that has a parameter `a`, and `local` declares a variable whose value is `a`. */
function shapesOf(
  func: (name: string, body: string) => string,
  local: (name: string) => string,
  [open, close] = ["{", "}"],
): Record<string, Shape> {
  const level = (at: number): string => `${open} ${local("i")} ${local(`v${at}`)}`;
  return {
    methods: (count) => times(count, (at) => func(`f${at}`, `${local("i")} f${at}(1);`)),
    "one method": (count) =>
      func(
        "f",
        times(count, (at) => `${local(`v${at}`)} ${level(at + count)} f(1); ${close}\n`),
      ),
    nesting: (count) => func("f", times(count, level) + `${close}\n`.repeat(count)),
  };
}

const SHAPES: Record<string, Record<string, Shape>> = {
  java: {
    methods: (count) =>
      `class A { void g(int a) {}\n${times(count, (at) => `void f${at}(int a) { ${JAVA_SITES(at)} }\n`)}}`,
    "one method": (count) => `class A { void g(int a) {}\nvoid f(int a) { ${times(count, JAVA_SITES)} } }`,
    nesting: (count) =>
      `class A { void g(int a) {} void f(int a) { ${times(count, JAVA_LEVEL)}${"} } ".repeat(count)}} }`,
    "nested classes": (count) =>
      times(count, (at) => `class A${at} { int f${at}(int a) { int b = f${at}(a); return b; } `) + "}".repeat(count),
    "one expression": (count) =>
      `class A { A g(int a) { return this${".g(a)".repeat(count)}; } boolean f(int a) { return a == 0${" == (a != 1)".repeat(count)}; } }`,
  },
  c: {
    methods: (count) =>
      times(
        count,
        (at) => `#define M${at}(x) (x + 1)\nstatic int f${at}(int a) { int i = M${at}(a); return f${at}(i); }\n`,
      ),
    "macros that the grammar rejects": (count) =>
      times(count, (at) => `API int f${at}(int a UNUSED) {\n#if A\nif (a) {\n#else\n{\n#endif\nint i = a; } }\n`),
    "one method": (count) =>
      `int f(int a) {\n${times(count, (at) => `int v${at} = a; { int i = v${at}; a += f(i); }\n`)}}`,
    nesting: (count) => `int f(int a) {\n${times(count, (at) => `{ int i = a, v${at} = f(i);\n`)}${"}".repeat(count)}}`,
  },
  cpp: shapesOf(
    (name, body) => `int ${name}(int a) { ${body} }\n`,
    (name) => `int ${name} = a;`,
  ),
  cs: shapesOf(
    (name, body) => `class A${name} { int ${name}(int a) { ${body} } }\n`,
    (name) => `int ${name} = a;`,
  ),
  go: shapesOf(
    (name, body) => `func ${name}(a int) { ${body} }\n`,
    (name) => `${name} := T{a: a};`,
  ),
  js: shapesOf(
    (name, body) => `function ${name}(a) { ${body} }\n`,
    (name) => `const ${name} = { a };`,
  ),
  php: shapesOf(
    (name, body) => `<?php function ${name}($a) { ${body} } ?>\n`,
    (name) => `$${name} = $a;`,
  ),
  rb: shapesOf(
    (name, body) => `def ${name}(a)\n${body}\nend\n`,
    (name) => `${name} = a;`,
    ["g {", "};"],
  ),
  rs: shapesOf(
    (name, body) => `fn ${name}(a: u8) { ${body} }\n`,
    (name) => `let ${name} = vec![a];`,
  ),
  py: {
    methods: (count) =>
      `class A:\n${times(count, (at) => `  def f${at}(self, a):\n    i = g(a, key=1)\n    return self.f${at}(i)\n`)}`,
    "one method": (count) => `def f(a):\n${times(count, (at) => `  v${at} = [i for i in a]\n  a = f(v${at})\n`)}`,
    // Python allows 100 levels of indentation, so only expressions nest this deep.
    nesting: (count) => `def f(a):\n  return ${times(count, (at) => `lambda v${at}: [i for i in a] + v${at} or `)}a\n`,
  },
};

export async function transformGrowth(kinds: readonly string[]): Promise<void> {
  const reader = new CodeReader();
  for (const [name, shapes] of Object.entries(SHAPES)) {
    const language = languageNamed(name);
    for (const [shape, write] of Object.entries(shapes)) {
      heading(`${name}, ${shape}: CPU time at ${LARGE} over that at ${SMALL}. Linear is 4, and quadratic 16`);
      for (const kind of kinds.map(findTransformation).filter((own) => own.supports(language))) {
        const seconds = async (count: number): Promise<number> => {
          const [text, before] = [write(count), process.cpuUsage()];
          await applyTransformation(kind, [await reader.read(text, language)], new Random(0), { sites: "all" });
          return process.cpuUsage(before).user / 1e6;
        };
        // The first run also compiles the code.
        const [small, large] = [Math.min(await seconds(SMALL), await seconds(SMALL)), await seconds(LARGE)];
        check(kind.name, large / small, { atMost: 8 }, `(${small.toFixed(2)} s, ${large.toFixed(2)} s)`);
      }
    }
  }
  await reader.close();
}
