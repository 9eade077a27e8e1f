// The forms that count as the same program. docs/reference/trees.md lists them.
import type { Tree, TreeNode } from "../../src/tree/tree.js";
import { affixesOf, isPattern, sigilOf } from "./literals.js";
import { isToken, partsOf, type WrittenToken } from "./written-tokens.js";

type Part = TreeNode | WrittenToken;

/** Signs, and the places where they are meant: the types of the sign's grandparent and parent, with a space between. */
type Places = Readonly<Record<string, RegExp>>;

const C_OPTIONAL: Places = { ";": / (translation_unit|(field_)?declaration_list)$/, "( )": / preproc_defined$/ };
const JS_SEMICOLON = / (?!for_|empty_)\w+_(statement|declaration|signature)$| (class_body|interface_body|object_type)$/;

/** By language, the signs that may be left out without changing the program. */
const OPTIONAL: Readonly<Record<string, Places | undefined>> = {
  java: {
    ";": / (program|block|(class|interface|constructor|annotation_type)_body|enum_body_declarations|switch_block_statement_group|resource_specification)$/,
    "( )": /^enum_constant argument_list$| inferred_parameters$/,
  },
  py: {
    ";": / (module|block)$/,
    "( )": /^class_definition argument_list$| (import_from_statement|with_clause|tuple|tuple_pattern)$/,
    "[ ]": /^(case|union)_pattern list_pattern$/,
  },
  js: { ";": JS_SEMICOLON },
  ts: { ";": JS_SEMICOLON, ",": / (class_body|interface_body|object_type)$/ },
  c: C_OPTIONAL,
  cpp: C_OPTIONAL,
  cs: { ";": / (class|struct|interface|enum|namespace)_declaration$/ },
  go: {
    ";": / (source_file|\w+_declaration|\w+_list|interface_type)$/,
    "( )": / ((const|type)_declaration|(var|import)_spec_list)$/,
  },
  php: { "{ }": / (encapsed_string|heredoc_body|dynamic_variable_name)$/ },
  rb: {
    ";": /^/,
    "( )": / (argument_list|(method|lambda)_parameters)$/,
    "#{ } #": / interpolation$/,
    "( ) [ ]": / (array|find|hash)_pattern$/,
  },
  rs: { ";": / macro_definition$/, "::": / generic_type(_with_turbofish)?$/ },
};

/** By language, the signs that may stand for each other. */
const INTERCHANGEABLE: Readonly<Record<string, Places | undefined>> = {
  php: { ": ;": / (case|default)_statement$/ },
  rb: { ". ::": / (call|singleton_method)$/ },
  rs: { "( ) [ ] { }": / macro_definition$/ },
};

/** Types that differ only in such signs. */
const SAME_TYPES: Readonly<Record<string, string | undefined>> = {
  interpolated_string_expression: "string_literal",
  expression_list: "tuple",
  pattern_list: "list_pattern",
  tuple_pattern: "list_pattern",
  generic_type_with_turbofish: "generic_type",
};

/** By language, what of a string's prefix and suffix gives it a type. */
const TYPED_BY_AFFIX: Readonly<Record<string, RegExp | undefined>> = {
  py: /^[bt]/i,
  c: /^\w+/,
  cpp: /^\w+/,
  cs: /\w+$/,
  rs: /^\w+/,
};

/** By language, where a last comma always counts: it keeps the line open, or stands for more items. */
const OPEN_ENDED: Readonly<Record<string, string | undefined>> = { py: "print_statement", rb: "array_pattern" };

/** In these, the comma after a lone item makes a tuple. */
const MAY_BE_TUPLE =
  /^(subscript|tuple\w*|(expression|pattern)_list|expression_statement|case_clause|match_statement|left_assignment_list|block_parameters|token_tree\w*)$/;

const GROUP = /^(parenthesized_(expression|declarator|type|statements|pattern)|inferred_parameters)$/;
const BODY =
  /^((if|for\w*|enhanced_for|while|do|using|lock)_statement|for_range_loop|else_clause) (block|compound_statement)$/;

const placeOf = (node: TreeNode): string => `${node.parent?.type} ${node.type}`;

const textOf = (part: Part | undefined): string => (part && isToken(part) ? part.text : "");

/** The list of signs that a token is in, where it stands. */
function listedSigns(places: Places | undefined, { text, parent }: WrittenToken): string | undefined {
  return Object.entries(places ?? {}).find(
    ([signs, place]) => signs.split(" ").includes(text) && place.test(placeOf(parent)),
  )?.[0];
}

/** Parentheses that only group, or braces around a lone statement: the tree shows the grouping without them. */
function isGroup(node: TreeNode, parts: readonly Part[]): boolean {
  const isGroupedPattern = node.type === "tuple_pattern" && partsOf(node).length === 3;
  return (
    GROUP.test(node.type) ||
    isGroupedPattern ||
    (BODY.test(placeOf(node)) && parts.length === 3 && textOf(parts[0]) === "{")
  );
}

function isTrailingComma(parts: readonly Part[], at: number, parent: TreeNode, language: string): boolean {
  if (OPEN_ENDED[language] === parent.type) return false;
  const isLast = at === parts.length - 1 || /^[)\]}>|;:]$/.test(textOf(parts[at + 1]));
  if (textOf(parts[at]) !== "," || !isLast || /^[,[(]$/.test(textOf(parts[at - 1]))) return false;
  return !MAY_BE_TUPLE.test(parent.type) || parts.slice(0, at).some((part) => textOf(part) === ",");
}

/** PHP's braces in `"{$a[b]}"` and `"{${a}}"`. Without them, `b` and `a` are strings. */
function makesConstant(parts: readonly Part[], at: number): boolean {
  const inner = textOf(parts[at]) === "{" ? parts.at(at + 1) : undefined;
  return inner !== undefined && /^\$(?:\w+\s*\[\s*(?:[a-z_]\w*|0\w+)\s*\]$|\s*\{\s*\w)/i.test(inner.text);
}

function isDocstring(part: Part, at: number, parent: TreeNode): boolean {
  const isFirstInFunction = at === 0 && parent.type === "block" && parent.parent?.type === "function_definition";
  return isFirstInFunction && part.text.search(/^[ru]?["']/i) === 0 && !isToken(part) && partsOf(part).length === 1;
}

/** Without a string's text and quotes, and without a word's case, `_` and `$`. */
function spell(token: WrittenToken, language: string): string {
  const { text, node, parent, isString } = token;
  if (isPattern(token) || (language === "py" && isString && text.startsWith("`"))) {
    return text.replace(/\n\s+/g, "\n").replace(/(?<!\\)\p{L}{2,}/gu, (word) => word.toLowerCase());
  }
  if (isString && /content|fragment|escape/.test(node.type)) return "";
  if (isString) return `${SAME_TYPES[node.type] ?? node.type}:${TYPED_BY_AFFIX[language]?.exec(affixesOf(text))?.[0]}`;
  if (/^string_(start|end)$/.test(node.type)) return "quote";
  // In C# these take a line of prose.
  if (/^preproc_(\w*region|error|warning)$/.test(parent.type) && node.type === "preproc_arg") return "text";
  if (/[a-z\d]/i.test(text)) return sigilOf(token) + text.toLowerCase().replace(/[_$\s]/g, "");
  return listedSigns(INTERCHANGEABLE[language], token) ?? text.trim();
}

/** A node's parts, with those left out that mean nothing. */
function meaningOf(node: TreeNode, language: string): (Part | string)[] {
  const all = partsOf(node);
  const isOptional = (part: Part, at: number): boolean =>
    isTrailingComma(all, at, node, language) ||
    (isToken(part) && listedSigns(OPTIONAL[language], part) !== undefined && !makesConstant(all, at)) ||
    (language === "py" && isDocstring(part, at, node));
  const parts = all.filter((part, at) => !isOptional(part, at));
  // A contextual keyword as a name has one node more. Python's `del a,` makes no tuple.
  if (node.type === "identifier") return parts;
  if (placeOf(node) === "delete_statement expression_list") return parts.filter((part) => textOf(part) !== ",");
  if (isGroup(node, parts)) return parts.filter((part) => !/^[(){}]$/.test(textOf(part)));
  // Without its parentheses, a tuple that is all of a statement or a subscript has no node.
  const isWhole =
    /^(expression_statement|subscript) tuple$/.test(placeOf(node)) &&
    node.parent?.child("value")?.index !== node.index &&
    !node.parent?.children.some(({ type }) => type === ",");
  if (isWhole && parts.length > 0) return parts;
  return parts.length > 0 || node.type === "tuple" ? [`‹${SAME_TYPES[node.type] ?? node.type}`, ...parts, "›"] : [];
}

/** Equal for two texts that are the same program. `tree` is tree-sitter's, with all its punctuation. */
export function programOf(tree: Tree, language: string): string {
  const words: string[] = [];
  const pending: (Part | string)[] = [tree.root];
  for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
    if (typeof part === "string") words.push(part);
    else if (isToken(part)) words.push(spell(part, language));
    else for (const inner of meaningOf(part, language).reverse()) pending.push(inner);
  }
  return words.filter((word) => word !== "").join(" ");
}
