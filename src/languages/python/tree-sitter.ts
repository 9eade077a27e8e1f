import type { TreeSitterGrammar } from "../../parsers/tree-sitter/grammar.js";
import type { TreeNode } from "../../tree/tree.js";
import { childrenOf, nextSibling } from "../shared/nodes.js";
import { descend, ifConstructor, isPlainString } from "./shared-rules.js";
import { respell } from "./respellings.js";

const SPLAT = "list_splat_pattern|dictionary_splat_pattern";

function partsOf(node: TreeNode | null | undefined): TreeNode[] {
  return node?.children.filter(({ type }) => type !== "comment" && type !== "line_continuation") ?? [];
}

function inParentheses(node: TreeNode): TreeNode | undefined {
  return node.type === "parenthesized_expression" ? partsOf(node)[1] : undefined;
}

/** Parentheses around an annotation only let it span lines. */
function annotationAt(field: string): (node: TreeNode) => TreeNode | undefined {
  return (node) => {
    const expression = partsOf(node.child(field)).at(0);
    return expression && descend(expression, inParentheses);
  };
}

function decoratorNames(definition: TreeNode): TreeNode[] {
  if (definition.parent?.type !== "decorated_definition") return [];
  return childrenOf(definition.parent, "decorator")
    .flatMap((decorator) => partsOf(decorator).slice(1))
    .map((expression) => descend(expression, (node) => inParentheses(node) ?? node.child("function")));
}

function docstring(definition: TreeNode): TreeNode | undefined {
  const statement = partsOf(definition.child("body")).at(0);
  const parts = partsOf(statement);
  if (statement?.type !== "expression_statement" || parts.length !== 1) return undefined;
  const strings = parts[0].type === "concatenated_string" ? partsOf(parts[0]) : parts;
  return strings.every((string) => string.type === "string" && isPlainString(string)) ? statement : undefined;
}

export const treeSitter: TreeSitterGrammar = {
  packageName: "tree-sitter-python",
  wasmFile: "tree-sitter-python.wasm",
  respell,
  table: {
    functions: {
      function_definition: {
        name: "@name",
        parameters: `@parameters/identifier|typed_parameter|default_parameter|typed_default_parameter|${SPLAT}`,
        returnType: annotationAt("return_type"),
        modifiers: "async",
        annotations: decoratorNames,
        body: "@body",
        isConstructor: (definition) => ifConstructor(definition.child("name")),
        whole: ({ parent }) => (parent?.type === "decorated_definition" ? parent : undefined),
        doc: docstring,
        filler: ["@body/pass_statement|line_continuation", "@body/expression_statement/ellipsis"],
      },
    },
    parameters: {
      default_parameter: { name: "@name" },
      typed_default_parameter: { name: "@name", type: annotationAt("type") },
      typed_parameter: { name: ["identifier", `${SPLAT}/identifier`], type: annotationAt("type") },
      list_splat_pattern: { name: "identifier" },
      dictionary_splat_pattern: { name: "identifier" },
    },
    enclosing: { class_definition: { kind: "class", name: "@name" } },
    plainName: "identifier",
    comments: ["comment"],
    // The second has children for its escapes, and none for the text between.
    strings: ["string", "string_content"],
    // The grammar takes Python 2's `a + b` in backticks for a string.
    verbatim: { string: ({ tree, index }) => tree.text[tree.start[index]] === "`" },
    interpolations: ["interpolation"],
    unparsed: ["format_specifier"],
    punctuation: ["(", ")", "{", "}", "[", "]", ";", ",", "->", "string_start", "string_end", "line_continuation"],
    punctuationUnder: {
      "(": ["class_pattern"],
      ")": ["class_pattern"],
      ",": ["argument_list", "parameters", "list", "set", "dictionary", "import_from_statement"],
      "@": ["decorator"],
      ".": ["attribute", "dotted_name", "member_type"],
      // Everywhere but in a slice.
      ":": [
        ...["function_definition", "class_definition", "if_statement", "elif_clause", "else_clause", "for_statement"],
        ...["while_statement", "try_statement", "except_clause", "finally_clause", "with_statement", "match_statement"],
        ...["case_clause", "lambda", "pair", "dict_pattern", "assignment", "typed_parameter"],
        ...["typed_default_parameter", "constrained_type", "format_specifier"],
      ],
    },
    meaningful: {
      // A template string, `t"{a}"`, is no str.
      string: ({ type, text }) => type === "string_start" && /t/i.test(text),
      // As in `case a, if b:`.
      case_clause: [","],
      // Python 2's `print a, b,` ends no line.
      print_statement: (comma) => !nextSibling(comma),
    },
  },
};
