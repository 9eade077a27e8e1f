// Macros, conditionals and other valid code that tree-sitter's grammars for C, C++ and C# reject or misread.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { openParser, splitFunctions, type Parser, type Tree, type TreeNode } from "../../../src/index.js";
import { folder, mined, minedFrom, root } from "../../support.js";
import { signature } from "../signature.js";

const opened = new Map<string, Promise<Parser>>();
afterAll(() => Promise.all([...opened.values()].map(async (parser) => (await parser).close())));

async function read(language: string, text: string) {
  if (!opened.has(language)) opened.set(language, openParser("tree_sitter", language));
  const parser = (await opened.get(language)) as Parser;
  const { tree, problems } = await parser.parse(text, 60);
  return {
    tree,
    functions: splitFunctions(tree, parser.syntax),
    problems: problems.map(({ description }) => description),
  };
}

/** The leaves are in order and spell the whole text, and each node lies within its parent. */
function expectWhole(tree: Tree): void {
  const { parent, start, end, text } = tree;
  const squeezed = (spelling: string): string => spelling.replace(/[\s\\]/g, "");
  const leaves = tree.root.leaves().map((leaf) => leaf.text);
  expect(squeezed(leaves.join(""))).toBe(squeezed(text));
  const strays = [...parent.keys()].filter(
    (node) => node > 0 && (start[node] < start[parent[node]] || end[node] > end[parent[node]]),
  );
  expect(strays, text).toEqual([]);
}

const outline = (node: TreeNode): string =>
  node.isLeaf ? node.text : `<${node.type} ${node.children.map(outline).join(" ")}>`;
const inBody = (statements: string): string => `void f(void) {\n${statements}\n}`;

/** A language, a text, and its functions. */
const heads = [
  ["c", "static int __init setup(void) { g(); }", "static int __init setup()"],
  ["c", "int WINAPI f(void) { g(); }", "int WINAPI f()"],
  ["c", "API DWORD WINAPI f(IN HANDLE h, char FAR *p) { g(); }", "API DWORD WINAPI f(IN HANDLE h, char FAR* p)"],
  ["c", "static __printf(2, 3) int say(int a, ...) { g(); }", "static __printf(2, 3) int say(int a, ...)"],
  ["c", "HANDLER(a)\nHANDLER(b)\nint f(void) { g(); }", "int f()"],
  ["c", "local state f(int a) { g(); }", "local state f(int a)"],
  ["c", "int SECTION(text) f(void) { g(); }", "int SECTION(text) f()"],
  ["c", "void f(void) __acquires(lock) { g(); }", "void f()"],
  ["c", "char *name_of(id) int id; { g(); }", "char* name_of(int id)"],
  ["c", "static f(a, b) char *b; { g(); }", "static f(a, char* b)"],
  ["c", "copy_name(char *dst) { g(); }", "copy_name(char* dst)"],
  ["c", "f() { g(); }", "f()"],
  ["c", "SYSCALL_DEFINE1(a, int, b) { g(); }\nint f(void) { g(); }", "int f()"],
  ["c", "#define A(x) do { /* a */ \\\n x; } while (0)\nint f(void) { g(); }", "int f()"],
  ["c", "#if 0\nIt's (not code\n#endif\nint f(void) { g(); }", "int f()"],
  ["c", "#if HAS(<a.h>)\nint f(void) { g(); }\n#else\nint h(void) { g(); }\n#endif", "int f()", "int h()"],
  ["c", '#ifdef CPP\nextern "C" {\n#endif\nint f(void) { g(); }\n#ifdef CPP\n}\n#endif', "int f()"],
  [
    "c",
    "#if A\nint f(int a) {\n#else\nint f(long b) {\n#endif\ng(); }\nint h(void) { g(); }",
    "int f(int a)",
    "int h()",
  ],
  ["c", `${inBody("#if A\nif (a) {\n#else\nif (b) {\n#endif\ng(); }")}\nint h(void) { g(); }`, "void f()", "int h()"],
  [
    "cpp",
    "#if A\nnamespace a { int f() { g(); }\n#elif B\nnamespace b { API int h() { g(); }\n#else\nnamespace c { int k() { g(); }\n#endif\n}",
    ...["namespace a: int f()", "namespace a: API int h()", "namespace a: int k()"],
  ],
  ["cpp", "void clear() LOCKS(n) { g(); }", "void clear()"],
  ["cpp", "struct A { T& f() const& BOUND { g(); } int a GUARDED_BY(m){0}; };", "struct A: const T& f()"],
  ["cpp", "class API A : public B { Q_OBJECT\n API A() : b(1) { g(); } };", "class A: constructor A()"],
  ["cpp", "struct A {\nVISIBLE_IN_TESTS:\n void f() { g(); } };", "struct A: void f()"],
  ["cpp", "BEGIN_NAMESPACE\ntemplate <class T> INLINE auto f(T a) -> int { g(); }\nEND_NAMESPACE", "int f(T a)"],
  ["cpp", "inline A::operator char() const { g(); }", "type A: inline const char operator()"],
  ["cpp", "void f(T a = {}, U* = nullptr) { g(); }", "void f(T a, U*)"],
  ["cpp", "auto f(T a) -> decltype(a.b(), void()) { g(); }", "decltype(a.b(), void()) f(T a)"],
  ["cpp", "template <class T = const U*> void f(T C::*member) { g(); }", "void f(T C::* member)"],
  ["cpp", "template <class T = const A<B>> void f() { g(); }", "void f()"],
  ["cs", "class A\n#if X\n: B\n#else\n: C\n#endif\n{ void F() { G(); } }", "class A: void F()"],
  ["cs", "class A {\n#if X\npublic\n#else\ninternal\n#endif\nvoid F() { G(); } }", "class A: public void F()"],
  [
    "cs",
    "class A {\n#if X\nvoid F(int a) {\n#else\nvoid F() {\n#endif\nG(); } void H() { G(); } }",
    "class A: void F(int a)",
    "class A: void H()",
  ],
  ["cs", "class A { void F() { switch (a) {\n#if X\ncase 1:\n#endif\ncase 2: break; } } }", "class A: void F()"],
];

test.each(heads)("%s: %j", async (language, text, ...signatures) => {
  for (const spelling of [text, text.replaceAll("\n", "\r\n")]) {
    const { tree, functions, problems } = await read(language, spelling);
    expect([functions.map(signature), problems]).toEqual([signatures, []]);
    expectWhole(tree);
  }
});

/** A language, some statements, and a part of their tree. */
const bodies = [
  [
    "c",
    "for_each(a, b) { }",
    "<macro_statement for_each <parenthesized_expression ( <comma_expression a , b> )> <compound_statement { }>>",
  ],
  [
    "c",
    "if (a) LOCK(b)\nelse g();",
    "<macro_statement <call_expression LOCK <argument_list ( b )>>> <else_clause else",
  ],
  ["c", "a = va_arg(list, char *);", "<argument_list ( list , <macro_argument char *> )>"],
  ["c", "a = (__force u32) b;", "<type_descriptor <macro __force> u32>"],
  ["cpp", "const T& a(b.c());", "T & <init_declarator a <argument_list"],
  ["c", "if (a) { }\n#if B\n#if C\nelse { }\n#endif\n#endif", "<preproc_call #if B> <preproc_call #if C> <else_clause"],
  ["c", "a = apply(+, b, c);", "( <macro_argument +> , b , c )"],
  [
    "c",
    "a = (struct s FAR *) b;",
    "<type_descriptor <struct_specifier struct s> <macro FAR> <abstract_pointer_declarator *>>",
  ],
  ["c", 'g("a" QUOTE(b));', '<concatenated_string <string_literal " a "> <macro QUOTE ( b )>>'],
  ["c", "if (a) { }\n#if B\nelse if (b) { }\n#endif", "<preproc_call #if B> <else_clause else <if_statement"],
  [
    "c",
    "a =\n#if B\n1\n#else\nb + 2\n#endif\n;",
    "= <preproc_call #if B> 1> <preproc_call #else> <preproc_branch <binary_expression b + 2>>",
  ],
  [
    "c",
    "int a[] = {\n#if B\n1,\n#else\n2,\n#endif\n};",
    "{ <preproc_call #if B> 1 , <preproc_call #else> 2 , <preproc_call #endif> }",
  ],
  ["cpp", "TRY { } CATCH(...) { }", "<compound_statement <macro TRY> { }> <macro_statement CATCH"],
  ["cpp", "return a->operator[](i);", "<field_expression a -> <operator_name operator [ ]>>"],
  [
    "cpp",
    "archive & FIELD(a) & FIELD(b); TRY { }",
    "<binary_expression <binary_expression archive & <call_expression FIELD",
  ],
  ["cpp", "a = new T*[n];", "<new_expression new T * <new_declarator [ n ]>>"],
  ["cpp", 'g("%" PRIx64);', '<concatenated_string <string_literal " % "> <macro PRIx64>>'],
];

test.each(bodies)("%s: the statements %j", async (language, statements, part) => {
  const { tree, problems } = await read(language, inBody(statements));
  expect(problems).toEqual([]);
  expect(outline(tree.root)).toContain(part);
  expectWhole(tree);
});

test("a function starts with its macros, but not with those that stand alone", async () => {
  const { functions } = await read("c", "EXPORT(e)\nAPI int f(int a) { }\nMARK\n\nint g(void) { }");
  expect(functions.map(({ node }) => node.text)).toEqual(["API int f(int a) { }", "int g(void) { }"]);
  expect(functions[0].node.child("type")?.text).toBe("int");
});

test.each([
  inBody("g(a, 1)\nh(b);"),
  inBody("a = B\nh(b);"),
  inBody("int a b;"),
  inBody("g(1 +);"),
  "API int f(void) { g(; }",
  "API int f(void) { g();",
])("respelling leaves the error in %j", async (text) => {
  for (const language of ["c", "cpp"]) expect((await read(language, text)).problems).not.toEqual([]);
});

describe.each([
  ["c", "features.c"],
  ["cpp", "features.cpp"],
])("%s", (language, file) => {
  const text = readFileSync(join(root, "test/fixtures/languages", file), "utf8");

  test("sound functions keep their trees in a file that is respelled", async () => {
    const outlines = async (source: string): Promise<string[]> =>
      (await read(language, source)).functions.map(({ node }) => outline(node));
    expect((await outlines(`${text}\nAPI int WINAPI last(void) { }`)).slice(0, -1)).toEqual(await outlines(text));
  });
});

const SPLIT_HEAD = "#if X\nvoid F(int a)\n#else\nvoid F(long a)\n#endif\n{ G(); }";

// The grammar recovers from the missing colon so badly that it finds more errors in what follows.
const WRECKED = `API(void *) last(const T *v)
{
\treturn (v->n > 0) ? g(v, v->n - 1) NULL;
}
#define EACH(v, i) \\
\tfor (i = 0; i < (v)->n; i++)
int resize(T *v, size_t n);
#define N 1
%
int check(const T *v);
`;

test.each([
  ["c", "API(void) reorder(T *v, order_t c)\n{\n\tif (c != v->c) {\n\t\tSET_ORDERED_FLAG(v, 0);\n\t}\n}", WRECKED],
  ["c", "INLINE(void *) f(int a) { g(); }", "%\nAPI int WINAPI last(void) { }"],
  ["cs", `class A {\n${SPLIT_HEAD}\n}`, "class B { [C(1] void H() { } }\n%"],
  ["cs", `class A {\n${SPLIT_HEAD}\n}`, "namespace N {\n%\nclass B { void H() {"],
])("%s: %j keeps its function's tree in %j", async (language, text, around) => {
  const outlines = async (source: string): Promise<string[]> =>
    (await read(language, source)).functions.map(({ node }) => outline(node));
  expect(await outlines(around.replace("%", text))).toContain((await outlines(text))[0]);
});

test.each(["c", "cpp"])("%s: whatever is respelled, no text is lost from the tree", async (language) => {
  const pieces = "API|int|f|(|)|(a)|{|}|;|,|*|=|FOO(b)|\n|\n#if A\n|\n#else\n|\n#endif\n|else|struct|::".split("|");
  for (let seed = 1, round = 0; round < 150; round++) {
    const pick = (): string => pieces[(seed = (seed * 48271) % 2147483647) % pieces.length];
    const { tree } = await read(language, Array.from({ length: 14 }, pick).join(" "));
    if (tree.root.subtree().some(({ type }) => /^(macro|preproc_(call|branch))/.test(type))) expectWhole(tree);
  }
});

test("what was hidden tells samples apart, and is masked like other code", async () => {
  const split = (other: string): string => `#if A\nint walk(int a) {\n#else\nint walk(${other}) {\n#endif\nreturn a; }`;
  const codes = [
    ...["int a", "long a", "int a, int b"].map(split),
    ...["API", "API(a, b)", "API(a(b))", "OTHER"].map((macro) => `static ${macro} int walk(int a) { return a; }`),
    ...["LOCK(a)\n", "LOCK(a);\n"].map((statement) => `int walk(int a) { ${statement} return a; }`),
    "walk(char *dst) { walk(dst); }",
  ];
  const path = join(folder({ "rows.json": JSON.stringify(codes.map((code) => ({ code }))) }), "rows.json");
  const rows = { path };
  const result = await minedFrom(rows, {
    parser: { languages: ["c"] },
    label: "function name",
    storage: "json AST",
    deduplicate: "exact",
  });
  const samples = await result.samples();
  expect(samples.map(({ label }) => label)).toEqual(codes.map(() => "walk"));
  expect(JSON.stringify(samples.map(({ ast }) => ast))).not.toContain("walk");
});

test.each(["a.c", "a.cpp"])("the functions that a macro names are counted as dropped, in %s", async (name) => {
  const source = `TEST(a, b) { g(); }
static METHOD(a) { g(); }
TEST_CASE("a b", "[c]") { g(); }
DECLARE(a);
int f() { FOR_EACH(a, b) { g(); } }`;
  const { manifest } = await mined({ [name]: source });
  expect(manifest.counts.samples).toMatchObject({ found: 4, written: 1, dropped: { "named by a macro": 3 } });
  expect(manifest.counts.files.parsed).toBe(1);
});

test.each(["O::P<K>", "P<K>", "a::b::P"])("a conversion of %s that has a specifier is one function", async (owner) => {
  const source = `template <typename K> inline ${owner}::operator Value() const { return g(); }`;
  const { functions, problems } = await read("cpp", source);
  expect(problems).toEqual([]);
  expect(functions).toMatchObject([{ name: "operator", returnType: "Value", enclosing: { name: owner } }]);
  const { manifest } = await mined({ "a.cpp": source }, { label: { name: "function name", constructors: true } });
  expect(manifest.counts.samples).toMatchObject({ found: 1, written: 1 });
});

test.each([
  ["a.c", "API int last(void) { return 0; }"],
  ["a.cpp", "API int last(void) { return 0; }"],
  ["a.cs", "int last() { return 0; }"],
])("%s: functions in more branches than are parsed are counted as damaged", async (file, last) => {
  const branches = Array.from({ length: 40 }, (_, at) => {
    const directive = at === 0 ? "#if V0" : `#elif V${at}`;
    return `${directive}\nint f${at}(int a) {\n  return ${at};\n}\nstatic\n`;
  });
  const code = `${branches.join("")}#endif\nint shared(int a) { return a; }\n${last}\n`;
  const { counts, skipped, labels } = await mined({ [file]: file === "a.cs" ? `class A {\n${code}}\n` : code });
  expect(counts.samples).toMatchObject({ found: 42, skipped: { damaged: 7 } });
  expect(await labels()).toEqual(expect.arrayContaining(["f|0", "f|32", "last"]));
  expect(skipped.find(({ reason }) => reason === "partly parsed")?.message).toContain("over 32 more parses");
});

test("a function with more heads than are parsed is one sound sample", async () => {
  const heads = Array.from({ length: 40 }, (_, at) => `#${at === 0 ? "if" : "elif"} V${at}\nint f(t${at} a) {\n`);
  const { functions, problems } = await read("c", `${heads.join("")}#endif\n  return a;\n}\n`);
  expect([functions.map(({ name }) => name), problems]).toEqual([["f"], []]);
});
