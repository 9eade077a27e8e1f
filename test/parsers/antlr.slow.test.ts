// What the conformance suite does not reach: the corners of the Java grammar, and grammars of the user's own.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CharStream } from "antlr4ng";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { storedLeaves } from "../../bench/compare-trees.js";
import { openParser } from "../../src/index.js";
import { resolveSettings } from "../../src/mine/settings/resolve.js";
import { generate, loadGenerated } from "../../src/parsers/antlr/generate.js";
import { antlr as java } from "../../src/languages/java/antlr.js";
import { openRecognizer } from "../../src/parsers/antlr/definition.js";
import { Recognizer } from "../../src/parsers/antlr/recognizer.js";
import { TextStream } from "../../src/parsers/antlr/text-stream.js";
import { folder, mined, root, treemill } from "../support.js";

const inMethod = (statements) => `class A { void f() { ${statements} } }`;
const outline = (node) =>
  node.isLeaf ? (node.token ?? `<${node.type}>`) : `${node.type}(${node.children.map(outline).join(" ")})`;

describe("the Java grammar", async () => {
  const parser = await openParser("antlr", "java");
  const recognizer = await openRecognizer(java);

  test.each([
    "@A open module a.open { requires transitive; requires static transitive b.c; exports to to to, with; opens a; uses a.B; provides a.B with c.D, e.F; }",
    "@A(1) package a.record; import static a.B.*;; import a.b.C;",
    "sealed interface S permits A, b.B {} non-sealed class A implements S {} record R<T>(@A T a, int @B ... b) { R {} }",
    "enum E { @A B(1) { }, C, ; E(int... a) {} } enum F { , } @interface G { int[] a() default { 1, }; H b()[] default @H; }",
    "class A<@B T extends @C D & E> { <U> @F U g(@G A<T> this, final String @H [] @I ... rest) throws @J K {} }",
    "class A { class B { B(A A.this) { <T>this(1); } B(int a) { outer.<T>super(); } } record.Type field; }",
    ...[
      "if (a instanceof final b.Point<T>(final int x, c.Box(var y)) && a instanceof Map<?, ? super T>[]) {}",
      "switch (a) { case Box(int when) when when > 0 -> g(); case null, default -> throw e; }",
      "switch (a) { case A a when a.any(x -> x) -> {} case (int) B, C + 1 -> x = y -> y; }",
      "x = switch (a) { case 1, 2: yield (a + b); case 3: yield ++c; default: yield -1; };",
      "int record = 1, sealed = non-sealedCount, permits = non - sealed, var = yield + to; record = 2; record R() {}",
      "x = (A & B) () -> {}; x = (A) (B) y -> y; x = c ? a -> 1 : (var b, final int d) -> 2; x = (@A int[]) y;",
      "g(List<String>::new, int[]::new, a.B[]::clone, A::<T>b, super::c, a.B[].class, void.class, i < j, k > l);",
      "x = new int[1][2][]; x = new A<?>[] { null }[0]; x = a.new B<>() { }; x = new <T> @A B(); new A().b++;",
      "try (var a = b; this.c; d;) {} catch (final A | @C B e) {} finally {} out: for (final A<B> a : b) break out;",
      "for (i = 0, j = 1; ; i++, --j) ; Map<A, List<Set<B>>> a = b; Outer<A>.@C Inner<B> c;",
      "x = 0x1.8p-3f + 0x.8P1 + 1_0.e+1_0D + .5 + 1f + 0b1_0L + 0_17 + 0xF_fL + '\\u0041' + '\\177' + '\\'';",
      'x = """\n  a "b" ""c"" \\""" \\\n  \\s""" + "\\\\" + "";',
      "int größe, 名前, 𝒳, $_, \\u0061b; /***/ /* * / */",
    ].map(inMethod),
  ])("SLL prediction alone accepts %s", (text) => {
    const before = recognizer.retries;
    recognizer.recognize(text);
    expect(recognizer.retries).toBe(before);
  });

  test.each([
    ["x = a > > b;", 'line 1, column 29: ">>" has a gap in it'],
    ["a + b;", 'line 1, column 24: unexpected "+"'],
    ["\n/* 😀 */ x = #;", 'line 2, column 14: unexpected "#"'],
    ["try {}", 'line 1, column 29: unexpected "}"'],
    ["{", "line 1, column 27: unexpected end of file"],
  ])("refuses %j", async (statements, message) => {
    await expect(parser.parse(inMethod(statements))).rejects.toMatchObject({ reason: "syntax error", message });
  });

  test("a shift is one leaf, and the ends of type arguments are punctuation", async () => {
    const { tree } = await parser.parse("non-sealed class A { B<C<D<E>>> b = c >> d >>> (e >>= f >>>= g) > h; }");
    const tokens = storedLeaves({ tree, parser }).map(({ token }) => token);
    expect(tokens.join(" ")).toBe("non-sealed class A B C D E b = c >> d >>> e >>= f >>>= g > h");
  });

  test.each([
    ["a - b - c * d", "{{a - b} - {c * d}}"],
    ["a << b + c < d >> e == f", "{{{a << {b + c}} < {d >> e}} == f}"],
    ["a || b && c | d ^ e & f", "{a || {b && {c | {d ^ {e & f}}}}}"],
    ["a = b += c ? d : e ? f : g", "{a = {b += {c ? d : {e ? f : g}}}}"],
    ["(a) - b + (int) -c * !d", "{{{( a )} - b} + {{( int ) {- c}} * {! d}}}"],
    ["a + b instanceof C == d", "{{{a + b} instanceof C} == d}"],
    ["a -> b + c", "{a -> {b + c}}"],
  ])("groups %s", async (expression, expected) => {
    const grouped = ({ isLeaf, token, children }) => {
      if (isLeaf) return token;
      return children.length === 1 ? grouped(children[0]) : `{${children.map(grouped).join(" ")}}`;
    };
    const { tree } = await parser.parse(inMethod(`return ${expression};`));
    expect(grouped(tree.root.subtree().find(({ type }) => type === "expression"))).toBe(expected);
  });

  test("running out of time or stack costs one file", async () => {
    const long = inMethod("g(a, b);".repeat(200_000));
    await expect(parser.parse(long, 0.01)).rejects.toMatchObject({ reason: "too slow" });
    const deep = inMethod(`${"{".repeat(100_000)}${"}".repeat(100_000)}`);
    await expect(parser.parse(deep)).rejects.toMatchObject({ reason: "too deep" });
    expect((await parser.parse(inMethod("g(a, b);"))).tree.root.leaves()).toHaveLength(17);
  });

  test("the cache of predictions is emptied once it is over its limit", async () => {
    const generated = await loadGenerated(await generate(java.files));
    const cachedAfter = (limit) => {
      const limited = new Recognizer(generated, java, limit);
      limited.recognize(readFileSync(join(root, "test/fixtures/Classic.java"), "utf8"));
      limited.recognize("");
      return generated.Parser.decisionsToDFA.reduce((sum, { length }) => sum + length, 0);
    };
    expect(cachedAfter(1000)).toBeLessThan(cachedAfter(Infinity) / 10);
  });
});

test("the text stream reads what ANTLR's own does", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "é", "😀", "\n", "\ud800") }), (text) => {
      const [ours, theirs] = [new TextStream(text), CharStream.fromString(text)];
      const around = (stream) => [-2, -1, 0, 1, 2, 3].map((offset) => stream.LA(offset));
      while (theirs.LA(1) !== -1) {
        expect(around(ours)).toEqual(around(theirs));
        expect(ours.getTextFromRange(0, ours.index)).toBe(theirs.getTextFromRange(0, theirs.index));
        ours.consume();
        theirs.consume();
        expect(ours.getTextFromRange(0, ours.index - 1)).toBe(theirs.getTextFromRange(0, theirs.index - 1));
      }
      expect([ours.index, ours.LA(1)]).toEqual([text.length, -1]);
    }),
  );
});

describe("a grammar of the user's own", () => {
  const sources = join(root, "examples/grammars/sprout-sources");
  const sprout = {
    ...parseYaml(readFileSync(join(root, "configs/own-grammar.yaml"), "utf8")).parser,
    grammar: [join(root, "examples/grammars/Sprout.g4")],
  };

  /** Options that name the first `listed` of these files. */
  function written(files, listed = Infinity) {
    const path = folder(files);
    const grammar = Object.keys(files).map((name) => join(path, name));
    return { grammar: grammar.slice(0, listed), extensions: [".x"] };
  }
  const outlined = async (options, text) =>
    outline((await (await openParser("antlr", "x", options)).parse(text)).tree.root);

  test("gives functions, with their names masked", async () => {
    const { samples } = await mined(sources, { parser: sprout, storage: "json AST" });
    const found = await samples();
    expect(found.map(({ label }) => label)).toEqual(["greatest|divisor", "sum|all", "greet|user"]);
    expect(found[1].metadata).toMatchObject({
      id: "numbers/whole.sprout:9:8",
      parameters: [{ name: "values", type: "[int]" }],
      returnType: "int",
      modifiers: ["pub"],
    });
    expect(JSON.stringify(found[0]).match(/METHOD_NAME/g)).toHaveLength(2);
  });

  test("keeps the hidden tokens that are comments, and counts UTF-16 units", async () => {
    const parser = await openParser("antlr", "sprout", sprout);
    const { tree } = await parser.parse('# a\nfn f() { g("🌱"); # b\n h(); } # c');
    expect(outline(tree.root)).toBe(
      'program(# a function(fn f ( ) block({ statement(call(g ( expression("🌱") )) ;) # b statement(call(h ( )) ;) })) # c)',
    );
  });

  const lists = {
    "Lists.g4": "parser grammar Lists; options { tokenVocab = Words; } import Items; list: sign item (COMMA item)*;",
    "Words.g4": "lexer grammar Words; COMMA: ','; MINUS: '-'; WORD: [a-z]+; SPACE: ' ' -> skip;",
    "Items.g4": "parser grammar Items; item: WORD; sign: MINUS?;",
  };

  test("may be split and import another, and starts at its first rule", async () => {
    expect(await outlined(written(lists, 2), "a, b")).toBe("list(<sign> item(a) , item(b))");
  });

  test("must match the whole file, even without EOF", async () => {
    await expect(outlined(written(lists, 2), "a, b c")).rejects.toMatchObject({
      reason: "syntax error",
      message: 'line 1, column 6: unexpected "c"',
    });
  });

  test("is generated again when a grammar that it imports changes", async () => {
    const options = written(lists, 2);
    await outlined(options, "a");
    writeFileSync(join(options.grammar[0], "../Items.g4"), "parser grammar Items; item: WORD+; sign: MINUS?;");
    expect(await outlined(options, "-a b")).toBe("list(sign(-) item(a b))");
  });

  test("gets LL prediction where SLL goes wrong", async () => {
    // Without knowing its caller, `maybe` cannot tell whether to leave the N for it.
    const options = written({
      "G.g4": "grammar G; file: '$' maybe W | '@' maybe N W; maybe: N |; N: [0-9]; W: [a-z];",
    });
    expect(await outlined(options, "@1a")).toBe("file(@ <maybe> 1 a)");
    const recognizer = await openRecognizer({ files: options.grammar, startRule: null });
    recognizer.recognize("@1a");
    expect(recognizer.retries).toBe(1);
  });

  test("may have predicates, labels, and a start rule named like a keyword", async () => {
    const grammar = `grammar G; function: left=function '+' 'item' # Sum | item # One;
      item: { this.getCurrentToken().text !== "no" }? W; W: [a-z]+;`;
    const parser = await openParser("antlr", "x", written({ "G.g4": grammar }));
    const { tree } = await parser.parse("yes+item");
    expect(tree.root.subtree().map(({ type }) => type)).toEqual(["function", "function", "item", "W", "+", "'item'"]);
    await expect(parser.parse("no")).rejects.toMatchObject({ reason: "syntax error" });
  });

  test.each([
    ["grammar G;\nfile: missing;", /G\.g4:2:\d+: .*undefined rule: missing/],
    ["grammar G;\n\nfile: ( 'a';", /G\.g4:3:\d+: .*syntax error/],
    ["lexer grammar G; A: 'a';", /defines no parsers/],
    ["grammar G; file: 'a' { int a = 1; };", /must be TypeScript/],
  ])("says what is wrong with %j", async (grammar, message) => {
    await expect(outlined(written({ "G.g4": grammar }), "")).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringMatching(message),
    });
  });

  test.each([
    [{ startRule: "progam" }, 'no parser rule "progam". Did you mean "program"?'],
    [{ table: { ...sprout.table, comments: ["COMMENTS"] } }, 'no rule or token "COMMENTS". Did you mean "COMMENT"?'],
  ])("suggests a name for %j", async (change, message) => {
    await expect(mined(sources, { parser: { ...sprout, ...change } })).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringContaining(message),
    });
  });

  test.each([
    [{ name: "antlr", startRule: "block" }, '"startRule" is for a grammar of your own'],
    [{ name: "antlr", extensions: [".lua"] }, '"extensions" is for a grammar of your own'],
    [{ ...sprout, extensions: null }, 'needs "extensions"'],
    [{ ...sprout, table: null }, 'needs a "table"'],
    [{ ...sprout, grammar: ["Absent.g4"] }, "there is no grammar file Absent.g4"],
    [{ ...sprout, grammar: ["Sprout.txt"] }, "expected a .g4 file"],
  ])("the config is refused: %#", async (parser, message) => {
    await expect(resolveSettings({ parser })).rejects.toThrow(message);
  });

  test("is generated once, into a cache that may be moved", () => {
    const [first, second] = [join(folder(), "a b"), folder()];
    const run = (cache) =>
      treemill(["mine", "configs/own-grammar.yaml", "-o", folder()], { cwd: root, env: { TREEMILL_CACHE: cache } });
    expect(run(first)).toMatchObject({ status: 0, stderr: expect.stringContaining("Setting up antlr") });
    const [name] = readdirSync(join(first, "parsers"));
    const code = readFileSync(join(first, "parsers", name, "parser.mjs"), "utf8");
    expect([first, root, "node_modules"].filter((path) => code.includes(path))).toEqual([]);
    cpSync(first, second, { recursive: true });
    expect(run(second)).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Setting up") });
  });
});

test("a grammar may have a byte order mark and CRLF", async () => {
  const grammar = join(
    folder({ "Marked.g4": "\ufeffgrammar Marked;\r\nfile: WORD+;\r\nWORD: [a-z]+;\r\n" }),
    "Marked.g4",
  );
  const config = { parser: { name: "antlr", grammar: [grammar], extensions: ["txt"] }, label: "file name" };
  expect(await (await mined({ "a.txt": "word" }, config)).labels()).toEqual(["a.txt"]);
});
