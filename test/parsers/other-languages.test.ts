// The table's form must fit more than Java. These two tables try it where names are hardest to find.
import { describe, expect, test } from "vitest";
import { splitFunctions } from "../../src/index.js";
import { findNameUses } from "../../src/parsers/name-uses.js";
import { findAddon } from "../../src/parsers/tree-sitter/native-route.js";
import { openGrammar } from "../../src/parsers/tree-sitter/parser.js";
import { project } from "../../src/tree/projection.js";
import { tokensOf } from "../support.js";
import { signature } from "./signature.js";

/** A C declarator, and those inside it down to the name. */
function declarators(node) {
  const inner = node.child("declarator") ?? (node.type === "parenthesized_declarator" ? node.children[1] : undefined);
  return inner ? [inner, ...declarators(inner)] : [];
}
const declaredName = (node) => declarators(node).find(({ type }) => type === "identifier");
const ownDeclarator = (node) => declarators(node).findLast(({ type }) => type === "function_declarator");
const withStars = (node) => [
  node.child("type"),
  ...declarators(node).flatMap((inner) => (inner.type === "pointer_declarator" ? inner.children[0] : [])),
];

const c = {
  packageName: "tree-sitter-c",
  wasmFile: "tree-sitter-c.wasm",
  table: {
    functions: {
      function_definition: {
        name: declaredName,
        parameters: (node) =>
          ownDeclarator(node)
            .child("parameters")
            .children.filter((child) => child.child("declarator")),
        returnType: withStars,
        modifiers: "storage_class_specifier",
        body: "@body",
      },
    },
    parameters: { parameter_declaration: { name: declaredName, type: withStars } },
    calls: { call_expression: { name: "identifier@function" } },
    comments: ["comment"],
    strings: ["string_literal"],
    punctuation: [..."(){};,"],
  },
};

const bound = {
  name: ["@name", "../identifier@name", "../@key"],
  parameters: ["@parameter", "@parameters/identifier|assignment_pattern|rest_pattern"],
  modifiers: "async|static|get|set",
  annotations: "decorator/identifier",
  body: "@body",
};

const javascript = {
  packageName: "tree-sitter-javascript",
  wasmFile: "tree-sitter-javascript.wasm",
  table: {
    functions: {
      function_declaration: bound,
      arrow_function: bound,
      method_definition: {
        ...bound,
        isConstructor: (node) => (node.child("name").token === "constructor" ? node : undefined),
      },
    },
    parameters: { assignment_pattern: { name: "@left" }, rest_pattern: { name: "identifier" } },
    enclosing: { class_declaration: { kind: "class", name: "@name" } },
    calls: { call_expression: { name: ["identifier@function", "@function/@property"], receiver: "@function/@object" } },
    comments: ["comment"],
    strings: ["string", "template_string"],
    interpolations: ["template_substitution"],
    punctuation: [..."(){};,.`", "${"],
  },
};

describe.each([
  ["native", findAddon()],
  ["WebAssembly", undefined],
])("%s", (_, addon) => {
  async function split(grammar, source) {
    const parser = await openGrammar(grammar, addon);
    const { tree, problems } = await parser.parse(source);
    expect(problems).toEqual([]);
    const functions = splitFunctions(tree, parser.syntax);
    const actions = parser.syntax.actions(tree, { punctuation: "drop", comments: "drop" });
    const masked = (info) => project(tree, info.node.index, actions, findNameUses(info, parser.syntax, "recursive"));
    return { signatures: functions.map(signature), tokens: functions.map((info) => tokensOf({ tree: masked(info) })) };
  }

  test("C", async () => {
    const { signatures, tokens } = await split(
      c,
      `static inline char **split(const char *text, int n) { return split("a b", n); /* again */ }
       int (*pick(int which))(double) { }
       void none(void) { none; }`,
    );
    expect(signatures).toEqual([
      "static inline char** split(char* text, int n)",
      "int* pick(int which) blank",
      "void none()",
    ]);
    expect(tokens[0]).toBe('static inline char * * METHOD_NAME const char * text int n return METHOD_NAME "a b" n');
  });

  test("JavaScript", async () => {
    const { signatures, tokens } = await split(
      javascript,
      `async function outer(a, b = 1, ...rest) { const inner = (x) => inner(x); [].map((y) => y); }
       const table = { pick: z => z };
       class K { constructor() {} @logged static walk() { this.walk(); other.walk(\`a \${b}\`, \`c d\`); } }`,
    );
    expect(signatures).toEqual([
      "async outer(a, b, rest)",
      "function outer: inner(x)",
      "pick(z)",
      "class K: constructor constructor() blank",
      "class K: @logged static walk()",
    ]);
    expect(tokens[1]).toBe("x => METHOD_NAME x");
    expect(tokens[4]).toBe("@ logged static METHOD_NAME <E> this METHOD_NAME <E> other walk a  b `c d`");
  });
});
