import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { spellTokens, tokensUnder, type CToken } from "../shared/c-family/tokens.js";
import { childOf, childrenOf } from "../shared/nodes.js";
import { cFamily, lastName, plainName } from "../shared/srcml.js";

const MODIFIER =
  /^(public|protected|internal|private|static|abstract|virtual|override|sealed|new|extern|unsafe|async|partial|readonly|implicit|explicit)$/;

/** Undefined for an accessor, which is a `function` with no parameter list. */
function writtenName(node: TreeNode): TreeNode | undefined {
  return childOf(node, "parameter_list") ? childrenOf(node, "name").at(-1) : undefined;
}

/** An operator is named by its symbol, and a conversion by the keyword. */
function nameOf(node: TreeNode): TreeNode | undefined {
  const written = writtenName(node);
  if (tokensBeforeName(node).some(({ text }) => text === "delegate")) return undefined;
  const name = written && lastName(written);
  return !name || name.isLeaf ? name : isConversion(node) ? name.children[0] : name.children.at(-1);
}

function isConversion(node: TreeNode): boolean {
  return node.field === "operator" && tokensBeforeName(node).some(({ text }) => /^(im|ex)plicit$/.test(text));
}

/** The children of `node`, and those of its type in that one's place. */
function partsOf(node: TreeNode): TreeNode[] {
  return node.children.flatMap((child) => (child.type === "type" ? child.children : child));
}

function tokensBefore(node: TreeNode, name: TreeNode | undefined): CToken[] {
  return tokensUnder(partsOf(node).filter(({ type, index }) => type !== "attribute" && index < (name?.index ?? 0)));
}

const tokensBeforeName = (node: TreeNode): CToken[] => tokensBefore(node, writtenName(node));

function returnType(node: TreeNode): string | null {
  if (isConversion(node)) return spellTokens(tokensUnder(childrenOf(node, "name")).slice(1));
  return spellTokens(tokensBeforeName(node).filter(({ text }) => !MODIFIER.test(text)));
}

const member: FunctionRule = {
  name: nameOf,
  parameters: "parameter_list/parameter/decl",
  modifiers: (node) => tokensBeforeName(node).flatMap(({ text, node }) => (MODIFIER.test(text) ? node : [])),
  annotations: (node) =>
    partsOf(node)
      .flatMap((part) => (part.type === "attribute" ? childrenOf(part, "expr") : []))
      .flatMap((use) => childrenOf(childOf(use, "call") ?? use, "name")),
  body: "block",
};
const method: FunctionRule = { ...member, returnType: { spell: returnType } };
const constructor: FunctionRule = { ...member, isConstructor: true };

/** srcML starts a query at these, even where they name a method. */
const QUERY_WORDS = ["from", "where", "select", "let", "orderby", "join", "group"];

export const srcml: SyntaxTable = {
  ...cFamily,
  functions: { function: method, function_decl: method, constructor, destructor: constructor },
  specialNames: {
    ...cFamily.specialNames,
    ...Object.fromEntries(QUERY_WORDS.map((word) => [`'${word}'`, "name"] as const)),
    // As in `operator true`.
    type: ({ parent }) => (parent?.children[0].type === "'operator'" ? "name" : "type"),
  },
  parameters: {
    decl: {
      name: "name[-1]",
      type: { spell: (node) => spellTokens(tokensBefore(node, childrenOf(node, "name").at(-1))) },
    },
  },
  enclosing: Object.fromEntries(
    ["class", "struct", "interface", "record"].map((kind) => [kind, { kind, name: plainName }]),
  ),
};
