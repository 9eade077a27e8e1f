import { expect, test } from "vitest";
import { openParser, splitFunctions } from "../../../src/index.js";
import { describeLanguage } from "../language-suite.js";
import { signature } from "../signature.js";

describeLanguage("ts", {
  fixtures: {
    "features.ts": [
      "export T first(readonly T[] items) bodiless",
      "export T | undefined first(readonly T[] items, T fallback)",
      "export declare void log(Console this, unknown[] parts) bodiless",
      "export value is string isText(unknown value)",
      "merge(Left & Right { a, b }, () => [number, string] done)",
      "interface Store: Map<string, number> get(Key key) bodiless",
      "type Pair: `${string}-x` swap() bodiless",
      "class View: @Input private readonly void onChange(number next) blank",
      "class View: constructor constructor(Service service, size) blank",
      "class View: protected abstract asserts this is Drawn draw() bodiless",
      "class View: @HostListener @core.Timed public static override async Promise<void> refresh()",
      "namespace Geometry.Flat: export area(number radius)",
    ],
    "features.tsx": ["export JSX.Element List(Props<T> { items })", "function List: renderItem(T item, number index)"],
  },
  masks: [
    ["function f<T>(n: T): f { return f<T>(n) + other.f(n); }", 2, 4],
    ["class A { private f = (): void => this.f(); }", 2, 2],
    ["const f = () => <p>{f()}</p>;", 2, 2],
    ["interface A { f(f: number): void }", 1, 2],
  ],
  leaves: [
    ["let a: Map<string, 'b c'> = d < e ? 1 : 2;", "let a Map string 'b c' = d < e ? 1 : 2"],
    ["type A<T> = T extends `b c` ? { [k: string]: 1 } : never;", "type A T = T extends `b c` ? k string 1 : never"],
  ],
  broken: ["function f(a: ) {}", "class A { f(): void {", "const a = <b>{c</b>;"],
});

const [CAST, TAG] = ["const a = <T>b;", "const a = <T b={1} />;"];

test.each(["auto", "wasm"])("on %s, the extension chooses the grammar, or else the text does", async (runtime) => {
  const parser = await openParser("tree_sitter", "ts", { runtime });
  const isSound = async (text, path) => (await parser.parse(text, 10, path)).problems.length === 0;
  const verdicts = [];
  for (const path of ["a.ts", "a.d.mts", "a.zip!A.TSX", "rows.csv#3", undefined]) {
    verdicts.push([await isSound(CAST, path), await isSound(TAG, path)]);
  }
  expect(verdicts).toEqual([
    [true, false],
    [true, false],
    [false, true],
    [true, true],
    [true, true],
  ]);
  await parser.close();
});

test("both grammars number their types and fields alike, before any file is parsed", async () => {
  const parser = await openParser("tree_sitter", "ts");
  const text = "class A<T> { f(a: T): void { return a.b ? c[1] : (d) => d; } }";
  const [ts, tsx] = [(await parser.parse(text, 10, "a.ts")).tree, (await parser.parse(text, 10, "a.tsx")).tree];
  expect([tsx.type, tsx.field]).toEqual([ts.type, ts.field]);
  const { tree } = await parser.parse(TAG, 10, "a.tsx");
  expect(tree.names).toBe(ts.names);
  expect(Math.max(...tree.type)).toBeLessThan(tree.names.declaredTypes);
});

test.each([
  ["class Box<in out A, /* c */ out B> { f(a: A) {} }", "class Box: f(A a) blank"],
  ["const map: {\n  (a: A): B\n  /** Curried. */\n  <A>(a: A): B\n} = (a) => a in b;", "map(a)"],
  ["type Hint = `use \\`${Name}\\``;\nfunction f(a: `x`) {}", "f(`x` a) blank"],
])("valid code that the grammar rejects is read all the same: %j", async (text, expected) => {
  const parser = await openParser("tree_sitter", "ts");
  const { tree, problems } = await parser.parse(text, 10, "a.ts");
  expect([tree.text, problems]).toEqual([text, []]);
  expect(splitFunctions(tree, parser.syntax).map(signature)).toEqual([expected]);
  expect((await parser.parse(`${text} }`, 10, "a.ts")).problems).toHaveLength(1);
});
