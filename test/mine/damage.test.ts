import { expect, test } from "vitest";
import { findLanguage } from "../../src/languages/registry.js";
import { mined } from "../support.js";
import { FILES, lines } from "./damage-cases.js";

test("even under keep, a function whose extent is wrong is counted as damaged, and is not written", async () => {
  const files = Object.fromEntries(Object.entries(FILES).map(([name, [text]]) => [name, text]));
  const { counts, skipped, samples, manifest } = await mined(files, { parser: { onSyntaxError: "keep" } });
  const outcomes = Object.fromEntries(Object.keys(FILES).map((name) => [name, {}]));
  const note = (id, outcome) => (outcomes[id.split(":")[0]][id.split(":")[1]] = outcome);
  for (const { id, reason } of skipped) if (id) note(id, reason);
  for (const language of Object.keys(manifest.holdouts)) {
    for (const { metadata } of await samples({ language }))
      note(metadata.id, metadata.hasSyntaxError ? "marked" : "written");
  }
  expect(outcomes).toEqual(Object.fromEntries(Object.entries(FILES).map(([name, [, expected]]) => [name, expected])));
  const all = Object.values(outcomes).flatMap(Object.values);
  expect(counts.samples).toMatchObject({
    found: all.length,
    skipped: { damaged: all.filter((outcome) => outcome === "damaged").length },
  });
});

test.each([
  ["a sound file", "}"],
  ["a file with an error elsewhere", "}\nstruct B { b: }"],
  ["a macro that is never closed", ""],
])("a Rust function inside a macro is counted once, in %s", async (_, end) => {
  const text = lines("fn f() -> u8 { 1 }", "cfg_rt! {", "    fn default() -> u8 { 2 }", "    fn g(h: fn(u8)) {}", end);
  const { counts } = await mined({ "a.rs": text });
  expect(counts.samples).toMatchObject({ found: 3, written: 1, ...(end && { dropped: { "inside a macro": 2 } }) });
});

test("a method without a name is listed under its own line", async () => {
  const { skipped } = await mined({
    "a.js": lines("class A {", "  (a) {", "    g();", "  }", "}", "function f() { g(); }"),
  });
  expect(skipped).toContainEqual(expect.objectContaining({ id: "a.js:2:3", reason: "syntax error" }));
});

test("the rest of a function may be read as another that has no name", async () => {
  const text = lines(
    "const a = {",
    "  f: () =>",
    "    g(h<A, B>), (b) => ({ c: new C(), b }))",
    "}",
    "function k() { g(); }",
  );
  const { skipped, labels } = await mined({ "a.ts": text });
  expect(skipped).toContainEqual(expect.objectContaining({ id: "a.ts:2:3", reason: "syntax error" }));
  expect(await labels()).toEqual(["k"]);
});

test.each([
  ["js", lines("a.b.f = c => {", "  return c;", "};", "module.exports = c => c;")],
  ["ts", lines("const f: <A>(options?: {", "  b: A", "}) => C<A> = (options) =>", "  new C(options)")],
])("%s: the text shows the head of f in %j", (language, code) => {
  const heads = [...(findLanguage(language)?.heads?.find(code) ?? [])];
  expect(heads.map(({ start, end }) => code.slice(start, end))).toEqual(["f"]);
});
