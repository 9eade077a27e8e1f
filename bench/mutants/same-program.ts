// The forms that count as the same program. docs/reference/trees.md lists them.
import type { Tree, TreeNode } from "../../src/tree/tree.js";
import { isToken, partsOf, type WrittenToken } from "./written-tokens.js";

type Part = TreeNode | WrittenToken;

/** The parents under which a `;` ends what a line break or a bracket would end too, or stands alone in a list. */
const OPTIONAL_SEMICOLON: Readonly<Record<string, RegExp>> = {
  java: /^(program|block|(class|interface|constructor|annotation_type)_body|enum_body_declarations|switch_block_statement_group|resource_specification)$/,
  py: /^(module|block)$/,
  js: /^(?!for_|empty_)\w+_(statement|declaration)$|^class_body$/,
  ts: /^(?!for_|empty_)\w+_(statement|declaration|signature)$|^(class_body|interface_body|object_type)$/,
  c: /^(translation_unit|field_declaration_list)$/,
  cpp: /^(translation_unit|(field_)?declaration_list)$/,
  cs: /^(class|struct|interface|enum|namespace)_declaration$/,
  go: /^(source_file|statement_list|\w+_declaration|\w+_list|interface_type)$/,
  rb: /^/,
};

/** In these, the comma after a lone item makes a tuple. */
const MAY_BE_TUPLE =
  /^(subscript|tuple\w*|(expression|pattern)_list|expression_statement|case_clause|match_statement|left_assignment_list|block_parameters|token_tree\w*)$/;

/** Nodes that only group: the tree around them already shows the grouping. */
const GROUP = /^parenthesized_(expression|declarator|type|statements|pattern)$/;

const textOf = (part: Part | undefined): string => (part && isToken(part) ? part.text : "");

function isTrailingComma(parts: readonly Part[], at: number, parent: TreeNode): boolean {
  const isLast = at === parts.length - 1 || /^[)\]}>|;:]$/.test(textOf(parts[at + 1]));
  if (textOf(parts[at]) !== "," || !isLast || /^[,[(]$/.test(textOf(parts[at - 1]))) return false;
  return !MAY_BE_TUPLE.test(parent.type) || parts.slice(0, at).some((part) => textOf(part) === ",");
}

function isDocstring(part: Part, at: number, parent: TreeNode): boolean {
  const isFirstInFunction = at === 0 && parent.type === "block" && parent.parent?.type === "function_definition";
  return isFirstInFunction && part.text.search(/^[ru]?["']/i) === 0 && !isToken(part) && partsOf(part).length === 1;
}

/** Without a string's text and quotes, and without a word's case and underscores. */
function spell({ text, node, parent, isString }: WrittenToken): string {
  if (isString) return /content|fragment|escape/.test(node.type) ? "" : `${node.type}:${/^b(?=r?["'])/i.test(text)}`;
  if (/^string_(start|end)$/.test(node.type)) return "quote";
  // A format, such as `>10`, is text too. Its words are not.
  if (parent.type === "format_specifier" && !/\w/.test(text)) return "";
  return /[a-z\d]/i.test(text) ? text.toLowerCase().replace(/[_$\s]/g, "") : text;
}

function meaningfulParts(node: TreeNode, language: string): Part[] {
  const parts = partsOf(node);
  if (GROUP.test(node.type)) return parts.filter((part) => !/^[()]$/.test(textOf(part)));
  return parts.filter(
    (part, at) =>
      !isTrailingComma(parts, at, node) &&
      !(textOf(part) === ";" && language in OPTIONAL_SEMICOLON && OPTIONAL_SEMICOLON[language].test(node.type)) &&
      !(textOf(part) === "," && /^(interface_body|object_type)$/.test(node.type)) &&
      !(language === "py" && isDocstring(part, at, node)),
  );
}

/** Equal for two texts that are the same program. `tree` is tree-sitter's, with all its punctuation. */
export function programOf(tree: Tree, language: string): string {
  const words: string[] = [];
  const pending: (Part | string)[] = [tree.root];
  for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
    if (typeof part === "string") words.push(part);
    else if (isToken(part)) words.push(spell(part));
    else {
      const parts = meaningfulParts(part, language);
      // Parentheses inside parentheses add nothing either, so a group has no mark of its own.
      const isMarked = parts.length > 0 && !GROUP.test(part.type);
      pending.push(...(isMarked ? [`‹${part.type}`, ...parts, "›"] : parts).reverse());
    }
  }
  return words.filter((word) => word !== "").join(" ");
}
