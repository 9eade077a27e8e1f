import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { transform } from "../../src/index.js";
import { languages } from "../../src/languages/registry.js";
import { folder } from "../support.js";
import { cases } from "./renaming-cases.js";
import { parsed, rewritten } from "./support.js";

const MARK = /‹(.*?)(?:\|(.*?))?›/g;

describe.each(Object.entries(cases))("in %s", (language, byKind) => {
  const all = Object.entries(byKind).flatMap(([kind, list]) => list.map((own) => [kind, ...[own].flat()]));

  test.each(all)("%s: %s", async (kind, marked, reason) => {
    const { texts, changed, declined } = await rewritten(kind, marked.replace(MARK, "$1"), { language });
    const newName = (name) =>
      changed.find(({ from }) => name.toLowerCase().split(/[ :]/).includes(from.toLowerCase()))?.to;
    expect(texts[0]).toBe(marked.replace(MARK, (_, name, written = "$") => written.replace("$", newName(name))));
    expect(declined.map((own) => own.reason).join()).toMatch(reason ?? /^$/);
  });
});

test.each(languages)("$name has a function that returns a name, for a name's vector", async (language) => {
  const text = (await language.renaming()).default.functionReturning("total");
  expect((await parsed(text, language.name)).functions).toHaveLength(1);
});

test.each([
  ["rb", "def f(a)\n  a\nend", "def method_1(var_1)\n  var_1\nend"],
  ["go", "func f(a int) int { return a }", "func method_1(var_1 int) int { return var_1 }"],
  ["rs", "fn f(a: u8) -> u8 { a }", "fn method_1(var_1: u8) -> u8 { var_1 }"],
  ["php", "function f($a) { return $a; }", "function METHOD_1($VAR_1) { return $VAR_1; }"],
])("in %s, abstract gives names that mean what the old ones did", async (language, text, expected) => {
  expect((await rewritten("abstract", text, { language })).texts).toEqual([expected]);
});

test("a PHP function gets no name that differs from a built-in's, or from the file's own, only by case", async () => {
  const namer = () => ["Count", "array_map", "List", "HELPER", "fresh"];
  const { texts } = await rewritten("rename-method", "function f() { helper(); }", { language: "php", namer });
  expect(texts).toEqual(["function fresh() { helper(); }"]);
});

test.each([
  ["a.js", "function used() {}\nfunction lone() {}", "used();"],
  ["a.js", "function used() {}\nfunction lone() {}", "const a: A = used();", "b.ts"],
  ["a.go", "package p\nfunc used() {}\nfunc lone() {}", "package p\nvar _ = used"],
  ["a.rs", "fn used() {}\nfn lone() {}", "const F: fn() = super::used;"],
  ["a.rb", "def used = 1\ndef lone = 2", "send :used"],
  ["a.php", "<?php function used() {}\nfunction lone() {}", "<?php USED();"],
  [
    "a.cs",
    "partial class A { void used() { used(); } void lone() { lone(); } }",
    "partial class A { int P => used(); }",
  ],
  ["a.cpp", "void used() {}\nvoid lone() {}", "void used();"],
])("a function of %s keeps its name if another file has it", async (name, text, other, user = `b${name}`) => {
  const out = folder();
  await transform([folder({ [name]: text, [user]: other })], out, { kinds: ["rename-method"], sites: "all" });
  const after = readFileSync(join(out, name), "utf8");
  expect([after.includes("used"), after.includes("lone")]).toEqual([true, false]);
});

test("a Ruby variable keeps its name if another file may read it through a block's binding", async () => {
  const files = { "a.rb": "def f\n  secret = 1\n  peek {}\nend", "b.rb": "def peek(&b) = eval('secret', b.binding)" };
  const out = folder();
  await transform([folder(files)], out, { kinds: ["rename-variable"], sites: "all" });
  expect(readFileSync(join(out, "a.rb"), "utf8")).toBe(files["a.rb"]);
});
