import { join } from "node:path";
import { packageRoot } from "../../core/package.js";
import type { AntlrGrammar } from "../../parsers/antlr/grammar.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, childrenOf } from "../shared/nodes.js";
import { layOutPython } from "./antlr-layout.js";
import { descend, ifConstructor, isPlainString } from "./shared-rules.js";

const FUNCTION = "functionDefinition";

function partsOf(node: TreeNode | null | undefined): TreeNode[] {
  return node?.children.filter(({ type }) => type !== "COMMENT") ?? [];
}

/** Steps into the only child of a rule, or into parentheses that only group. */
function inward(node: TreeNode): TreeNode | undefined {
  const parts = partsOf(node);
  if (node.type === "parenthesized" && parts.length === 3) return parts[1];
  // A string keeps its rule, so that it is spelled as under the other parsers.
  return parts.length === 1 && node.type !== "strings" ? parts[0] : undefined;
}

function calleeOf(node: TreeNode): TreeNode | undefined {
  return childOf(node, "arguments") && childOf(node, "primary");
}

function expressionIn(node: TreeNode | undefined, step: typeof inward = inward): TreeNode | undefined {
  const expression = childOf(node, "expression");
  return expression && descend(expression, step);
}

function statementsOf(compound: TreeNode): TreeNode[] {
  return partsOf(childOf(childOf(compound, FUNCTION), "block")).filter(({ isLeaf }) => !isLeaf);
}

function docstring(compound: TreeNode): TreeNode | undefined {
  const [statement] = statementsOf(compound);
  if (!isPlainString(statement)) return undefined;
  const inner = descend(statement, inward);
  return inner.type === "strings" && partsOf(inner).every(isPlainString) ? statement : undefined;
}

export const antlr: AntlrGrammar = {
  files: ["PythonLexer.g4", "PythonParser.g4"].map((name) => join(packageRoot, "grammars", "python", name)),
  startRule: "module",
  layOut: layOutPython,
  table: {
    functions: {
      // The statement holds the decorators, so it is the function.
      compoundStatement: {
        name: `${FUNCTION}/name/*`,
        parameters: `${FUNCTION}/parameters/parameter`,
        returnType: (compound) => expressionIn(childOf(compound, FUNCTION)),
        modifiers: `${FUNCTION}/ASYNC`,
        annotations: (compound) =>
          childrenOf(compound, "decorator").flatMap(
            (decorator) => expressionIn(decorator, (node) => inward(node) ?? calleeOf(node)) ?? [],
          ),
        body: `${FUNCTION}/block`,
        isConstructor: (compound) => ifConstructor(childOf(childOf(compound, FUNCTION), "name")?.children[0]),
        doc: docstring,
        filler: (compound) => statementsOf(compound).filter(({ text }) => text === "pass" || text === "..."),
      },
    },
    parameters: { parameter: { name: "name/*", type: (parameter) => expressionIn(childOf(parameter, "annotation")) } },
    enclosing: { classDefinition: { kind: "class", name: "name/*" } },
    specialNames: { MATCH: "NAME", CASE: "NAME", TYPE: "NAME" },
    comments: ["COMMENT"],
    strings: ["fstring"],
    interpolations: ["field"],
    unparsed: ["FORMAT_TEXT"],
    punctuation: [
      ...["LEFT_PAREN", "RIGHT_PAREN", "LEFT_BRACE", "RIGHT_BRACE", "LEFT_BRACKET", "RIGHT_BRACKET"],
      ...["SEMICOLON", "COMMA", "ARROW", "BANG", "FSTRING_START", "FSTRING_END", "NEWLINE", "INDENT", "DEDENT"],
    ],
    punctuationUnder: {
      AT: ["decorator"],
      // In these a comma after a lone item makes no tuple.
      COMMA: ["arguments", "parameters", "typeParameters", "list", "setOrDictionary", "fromStatement", "lambda"],
      DOT: ["primary", "dottedName"],
      // Everywhere but in a slice.
      COLON: [
        ...[FUNCTION, "classDefinition", "ifStatement", "elifClause", "elseClause", "forStatement", "whileStatement"],
        ...["tryStatement", "exceptClause", "finallyClause", "withStatement", "matchStatement", "caseClause"],
        ...["lambda", "entry", "entryPattern", "annotation", "field"],
      ],
    },
    // `case [a]` matches a sequence, and `case (a)` anything.
    meaningful: { sequencePattern: ["LEFT_BRACKET", "RIGHT_BRACKET"] },
  },
};
