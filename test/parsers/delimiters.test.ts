import { expect, test } from "vitest";
import { compress, openParser } from "../../src/index.js";
import { Syntax } from "../../src/parsers/syntax.js";
import { project } from "../../src/tree/projection.js";
import { normalizeToken } from "../../src/tree/normalization.js";
import { mined } from "../support.js";

const WRAPPERS = {
  java: "class A { void f() { @ } }",
  cs: "class A { void f() { @ } }",
  c: "void f() {\n@\n}",
  cpp: "void f() {\n@\n}",
  go: "package p\nfunc f() { @ }\n",
  rs: "fn f() { @ }",
  php: "<?php @",
};

/** The stored tree of `code` in its wrapper, and the tokens that come from `code` itself. */
async function stored(language, code, table) {
  const [before, after] = (WRAPPERS[language] ?? "@\n").split("@");
  const parser = await openParser("tree_sitter", language);
  const { tree: whole, problems } = await parser.parse(before + code + after);
  expect(problems).toEqual([]);
  const syntax = table ? new Syntax(table, whole.names) : parser.syntax;
  const tree = project(whole, 0, syntax.actions(whole, { punctuation: "drop", comments: "drop" }));
  const tokens = tree.root
    .leaves()
    .filter(({ index, token }) => token !== null && tree.start[index] >= before.length)
    .map(({ token }) => normalizeToken(token, "subtokens").replace("%2C", ","));
  return { tree, tokens: tokens.join(" ") };
}

const DIFFERENT = [
  ["java", { "for (;c;) {}": "for ; c ;", "for (c();;) {}": "for c ; ;", "for (;;c()) {}": "for ; ; c" }],
  ["java", { "for (a();b;c()) {}": "for a b c", "for (a(),b();c;) {}": "for a , b ; c ;" }],
  ["java", { "for (int i;; c()) {}": "for int i ; c", "for (int i; c();) {}": "for int i c ;" }],
  ["java", { "for (/* a */; /* b */ c; /* d */) {}": "for ; c ;" }],
  ["java", { "int[] a;": "int a", "int[][] a;": "int [ ] [ ] a" }],
  ["c", { "return -1;": "return -|1", "return 1;": "return 1", "a->b;": "a -> b", "a.b;": "a b" }],
  ["c", { "#define A (b + 1) // c": "define a ( b + 1 )", "#define A (b - \\\n1)": "define a ( b - 1 )" }],
  ["c", { "#define A(b) c(d)": "define a b c ( d )", '#define A(b) c("d")': "define a b c ( d )" }],
  ["cpp", { "delete a;": "delete a", "delete[] a;": "delete [ ] a", "::delete a;": ":: delete a" }],
  ["cpp", { "return (a, ...);": "return a , ...", "return (..., a);": "return ... , a" }],
  ["cs", { 'x = $"{a:N2}";': "x = a n|2", 'x = $"{a:P0}";': "x = a p|0", 'x = $"{a:0.0}";': "x = a 0 . 0" }],
  ["cs", { "int[,] a;": "int , a", "int[] a;": "int a", "a->b();": "a -> b", "a.b();": "a b" }],
  ["go", { "x = a[1:]": "x = a 1 :", "x = a[:1]": "x = a : 1", "var a []int": "var a int" }],
  ["go", { "for ;c; {}": "for ; c ;", "for c();; {}": "for c ; ;", "for ;;c() {}": "for ; ; c" }],
  ["rs", { "[a;2]": "a ; 2", "[a,2]": "a 2", "let (x,) = a;": "let x , = a", "let (x) = a;": "let x = a" }],
  ["rs", { "m!(a.b)": "m a . b", "m!(a, b)": "m a , b", "m!(a[b])": "m a [ b ]", "m!(a(b))": "m a b" }],
  [
    "rs",
    {
      "macro_rules! m { ($(a),*) => () }": "macro|rules|! m $ ( a ) , * =>",
      "macro_rules! m { ($(a);*) => () }": "macro|rules|! m $ ( a ) ; * =>",
    },
  ],
  ["js", { "[,x] = a": ", x = a", "[x] = a": "x = a", "[x,,y] = a": "x , , y = a", "[x,y] = a": "x y = a" }],
  ["php", { "[,$x] = $a;": ", x = a", "[$x] = $a;": "x = a", "\\A\\b();": "\\ a b", "A\\b();": "a b" }],
  ["php", { "$a->{b};": "a { b }", "$a->b;": "a b", "?><?= $a;": "<?= a", "?><?php $a;": "a" }],
  ["py", { "a[b,]": "a b ,", "a[b]": "a b", "1e-5": "1|e|-|5", "1e5": "1|e|5", ".1": ".|1", "1.": "1|." }],
  ["py", { 'f"{a:>{b}}"': "a > b", 'f"{a:<{b}}"': "a < b", 'f"a\\nb{c}"': "a|b c" }],
  ["rb", { "f { |a,| }": "f a ,", "f { |a| }": "f a", "f { |a; b| }": "f a ; b", "f { |a, b| }": "f a b" }],
  ["rb", { "a.save!": "a save|!", "a.save?": "a save|?", "a.save": "a save", "/#{a}/i": "a i", "/#{a}/": "a" }],
];

test.each(DIFFERENT)("%s keeps what tells these apart: %j", async (language, programs) => {
  const compressed = new Set();
  for (const [code, expected] of Object.entries(programs)) {
    const { tree, tokens } = await stored(language, code);
    expect([code, tokens]).toEqual([code, expected]);
    const nodes = compress(tree).root.subtree();
    const describe = ({ parent, type, token }) => [parent?.index, type, normalizeToken(token ?? "", "subtokens")];
    compressed.add(JSON.stringify(nodes.map(describe)));
  }
  expect(compressed.size).toBe(Object.keys(programs).length);
});

test.each([
  ["js", "f({ a: 1, }, [b, c,],);", "f a 1 b c"],
  ["py", "f(\n  [a,],\n)", "f a"],
  ["go", "f(T{\na,\n})", "f t a"],
  ["rs", "match a { b => f(c,), }", "match a b => f c"],
])("%s stores no comma that only a formatter wants: %j", async (language, code, expected) => {
  expect((await stored(language, code)).tokens).toBe(expected);
});

test.each([
  ["py", 'f"{a:@}"', "a x"],
  ["cs", 'b = $"{a:@}";', "b = a x"],
])("in %s, the letter of a format loses its case, as any word does", async (language, code, expected) => {
  for (const letter of "xX") expect((await stored(language, code.replace("@", letter))).tokens).toBe(expected);
});

test("a table that only lists its punctuation gets the rule too", async () => {
  const table = { functions: {}, punctuation: [..."()[]{},;"] };
  expect((await stored("js", "[,a] = f(b, c); g(d,);", table)).tokens).toBe(", a = f b c g d ,");
  const meaningful = { array_pattern: true, arguments: [")"] };
  expect((await stored("js", "[a] = f(b);", { ...table, meaningful })).tokens).toBe("[ a ] = f b )");
});

test("labels keep their signs", async () => {
  const operators = ["+", "+=", "()", "[]", ",", "||", "->", " new", " new[]"];
  const { labels } = await mined({
    "a.cpp": `struct A { ${operators.map((sign) => `int operator${sign}(int a) { return a; }`).join(" ")} };`,
    "a.cs": "class A { public static A operator +(A a) { return a; } public static A operator -(A a) { return a; } }",
    "a.rb": ["save", "save!", "save?", "save=", "<=>", "-@"].map((name) => `def ${name}(a)\n  a\nend\n`).join(""),
  });
  const found = await Promise.all(["cpp", "cs", "rb"].map((language) => labels({ language })));
  expect(found.flat().sort()).toEqual(
    [
      ...["+", "+=", "()", "[]", "%2C", "%7C%7C", "->", "new", "new|[]"].map((sign) => `operator|${sign}`),
      ...["+", "-", "save", "save|!", "save|?", "save|=", "<=>", "-@"],
    ].sort(),
  );
});

test("samples that differ only in unparsed text are no copies", async () => {
  const saved = (format) => `class A { string F(int a) { return $"{a:${format}}"; } }`;
  const sources = { "a.cs": saved("N2"), "b.cs": saved("P0"), "c.cs": saved("N2") };
  const { samples } = await mined(sources, { deduplicate: "exact" });
  expect(await samples()).toHaveLength(2);
});
