import { describe, expect, test } from "vitest";
import { openParser, splitFunctions } from "../../src/index.js";

const inMethod = (code) => `class A { A() { ${code} } }`;

/** By extension: valid code that the grammar rejects, and the type of a node that its tree must have. */
const FORMS = {
  js: [
    ["const A = () => <p>Terms & conditions</p>;", "jsx_text"],
    ["x = <p>a && b {c} & <i>&</i> &amp; d & e</p>;", "html_character_reference"],
    ["x = <a href=\"/find?q=a&page=2\" title='&' />;", "string_fragment"],
    ['x = <label class="a" for={b} default />;', "jsx_attribute"],
    ["class A { accessor x = 1; static accessor y; }", "field_definition"],
    ['export a from "b";\nexport c, { d } from "e";', "export_statement"],
    ["export { a as null };", "export_specifier"],
    ['import a from "b" assert { type: "json" };', "import_attribute"],
    ['export * from "b" with { type: "json" };', "import_attribute"],
    ['import defer * as a from "b";', "namespace_import"],
  ],
  ts: [
    ["const rows = sql<Row[]>`select ${a}`;", "type_arguments"],
    ["let a: keyof import('a').B[], b = f<typeof import('a')>();", "array_type"],
    ['export type * from "a";', "export_statement"],
    ["interface A<in out T, out U> {}", "type_parameter"],
    ["class A { static accessor a = 1; abstract: boolean }", "public_field_definition"],
    ['declare module "a" { global { var a: 1 } }', "internal_module"],
    ["type A = `a\\n${b}`;", "template_type"],
    ["let f: (any) => void, g: [symbol: string];", "function_type"],
    ["type A = {\n  a: 1\n  in: 2\n}", "property_signature"],
    ["for (await using a of b) using.c();", "for_in_statement"],
    ["export default function (a): void;", "function_signature"],
  ],
  tsx: [['x = (\n  <a href="?a&b">\n    Terms & conditions\n    <b />\n  </a>\n);', "jsx_self_closing_element"]],
  py: [
    ["def f():\n    return (a.\n# why\nb)\n", "attribute"],
    ["class A[T: int = bool, *Ts = *tuple[int]]: pass", "type_parameter"],
    ["x = *[1], *(a)", "list_splat"],
    ["lazy import a", "import_statement"],
  ],
  rs: [
    ["fn f() { head(&raw); g(&raw[0..2], &raw const x); }", "index_expression"],
    ['unsafe extern "C" { pub safe fn f(); safe static A: u8; }', "function_modifiers"],
    ["macro_rules! a { (~ $a:tt) => {}; ($) => {} }", "token_binding_pattern"],
    ["fn f() { try!(a); str!(b); }", "macro_invocation"],
    ["struct A where u8: B;", "where_clause"],
    ["fn f<T: ~const A>(a: Box<dyn 'a + B>, c: C<-1>) where (): A {}", "unit_type"],
    ["fn f() { let A { #[cfg(a)] b, .. } = c; }", "struct_pattern"],
  ],
  rb: [
    ['def area = raise "abstract" # why', "argument_list"],
    ["def self.a(b) = c.puts b, d: 1 if e", "if_modifier"],
    ['x = [:$:, :$", :$.]', "simple_symbol"],
    ["x = { defined?: 1 }", "pair"],
  ],
  go: [
    ['package a\nfunc f() { g(new(1), new(h("a")), new([]int)) }', "slice_type"],
    ["package a\nfunc (a A) f[T any](t T) {}", "method_declaration"],
    ["package a\nconst ( a = iota; b )\n", "const_spec"],
    ["package a\ntype T struct{ a int }", "struct_type"],
  ],
  java: [
    [inMethod("switch (a) { case Outer.Point(final int x) -> {} case final B b -> {} }"), "record_pattern"],
    [inMethod("switch (a) { case A _, B _ -> {} }"), "switch_rule"],
    [inMethod("int €a = 1__000, \\u0062; super(€a);"), "explicit_constructor_invocation"],
    ["import module java.base; class A { void f(String @N ... a) {} }\x1a", "spread_parameter"],
  ],
  php: [
    ["<?php class A { function __construct(public private(set) int $a, final public $b) {} }", "method_declaration"],
    ['<?php use A\\{B,}; (void) clone($a, ["b" => "$c[class]"]);', "cast_expression"],
  ],
};

const squeezed = (text) => text.replace(/\s/g, "");

describe.each(Object.entries(FORMS))("valid %s that the grammar rejects", async (extension, forms) => {
  const parser = await openParser("tree_sitter", extension);

  test.each(forms)("%j has no error, and all its own tokens", async (text, type) => {
    const { tree, problems } = await parser.parse(text, 10, `a.${extension}`);
    expect([tree.text, problems]).toEqual([text, []]);
    const tokens = tree.root.leaves().map(({ token }) => token);
    expect(squeezed(tokens.join(""))).toBe(squeezed(text));
    expect(tree.root.subtree().map((node) => node.type)).toContain(type);
  });
});

test.each([
  ["py", "def f():\n    return rows[i +\n1]\ndef g(): pass", "def f():\n    return rows[i +\n     1]\ndef g(): pass"],
  ["rs", "fn f() { head(&raw); }", "fn f() { head(&row); }"],
  ["js", "x = <p a='b&c'>d & e</p>", "x = <p a='b+c'>d + e</p>"],
])("in %s, %j has the tree of the plain spelling", async (language, text, plain) => {
  const parser = await openParser("tree_sitter", language);
  const [ours, theirs] = [(await parser.parse(text)).tree, (await parser.parse(plain)).tree];
  expect([ours.type, ours.field, ours.parent]).toEqual([theirs.type, theirs.field, theirs.parent]);
});

test("call signatures that only a long comment separates are two members, and neither takes the comment", async () => {
  const members = ["<A>(a: A): B<A>", "/**\n * One.\n *\n * Two.\n */", "<A>(a: A, b: A): B<A>"];
  const text = `export declare const f: {\n${members.join("\n")}\n}`;
  const { tree, problems } = await (await openParser("tree_sitter", "ts")).parse(text);
  expect(problems).toEqual([]);
  const { children } = tree.root.subtree().find(({ type }) => type === "object_type");
  expect(children.map((child) => child.text)).toEqual(["{", ...members, "}"]);
});

test("an import type loses neither its function nor the next one's `export`", async () => {
  const parser = await openParser("tree_sitter", "ts");
  const { tree } = await parser.parse("function f(cfg: import('./cfg').Options<string>) {}\nexport function g() {}");
  expect(splitFunctions(tree, parser.syntax)).toMatchObject([
    { name: "f", parameters: [{ name: "cfg", type: "import('./cfg').Options<string>" }] },
    { name: "g", modifiers: ["export"] },
  ]);
});

test.each([
  ["js", "if (a > b && c < d) { e( }"],
  ["py", "def f():\n    return rows[i +\ndef g(): pass"],
  ["py", "x = a[b = 1]"],
  ["rs", "fn f() { head(&raw, , ); }"],
  ["rb", 'def area = raise "abstract")'],
])("broken %s stays broken: %j", async (language, text) => {
  expect((await (await openParser("tree_sitter", language)).parse(text)).problems).not.toEqual([]);
});
