// Which occurrences of a function's name are a parameter or a local of that name.
import type { Tree } from "../../tree/tree.js";
import type { MentionRules } from "../mention-rules.js";
import type { Syntax } from "../syntax.js";
import type { Occurrence, Occurrences } from "./occurrences.js";
import type { Span } from "./spans.js";

/** No name or parameter lies deeper than this below its function or call. */
export const DEEPEST_NAME = 8;
const REST_OF_STATEMENT = /^[^\n;]*/;
const AFTER_PATTERN = /\s*(?:=[^=]|:|of\b|in\b)/y;

/** A stretch of text in which a variable hides the function. */
export interface VariableScope extends Span {
  /** Calls before this offset are not hidden, since `let f = f(n)` calls the function. */
  readonly callsFrom: number;
}

/** What an occurrence is to the nearest function around it, and that function's node. */
export function roleInFunction(
  tree: Tree,
  syntax: Syntax,
  { nodes: [leaf] }: Occurrence,
): [role: "name" | "parameter", node: number] | undefined {
  const holds = (node: number): boolean => node >= 0 && node <= leaf && leaf < node + tree.size[node];
  for (let above = tree.parent[leaf], steps = 0; above >= 0 && steps < DEEPEST_NAME; steps++) {
    const rule = syntax.functions[tree.type[above]];
    if (rule) {
      if (holds(rule.name.first(tree, above))) return ["name", above];
      const parameter = rule.parameters.all(tree, above).find(holds);
      if (parameter === undefined) return undefined;
      const name = syntax.parameters[tree.type[parameter]]?.name.first(tree, parameter) ?? parameter;
      return holds(name) ? ["parameter", above] : undefined;
    }
    above = tree.parent[above];
  }
  return undefined;
}

/** Whether an occurrence names a function that is declared within another, and is no method of a type there. */
export function namesInnerFunction(tree: Tree, syntax: Syntax, occurrence: Occurrence): boolean {
  const [role, node = 0] = roleInFunction(tree, syntax, occurrence) ?? [];
  if (role !== "name") return false;
  for (let above = tree.parent[node]; above >= 0 && !syntax.enclosing[tree.type[above]]; above = tree.parent[above]) {
    if (syntax.functions[tree.type[above]]) return true;
  }
  return false;
}

/** The scope of the variable that an occurrence declares, if it declares one. */
export function declaredScope(
  tree: Tree,
  syntax: Syntax,
  rules: MentionRules,
  found: Occurrences,
  occurrence: Occurrence,
): VariableScope | undefined {
  const { start } = occurrence;
  const [role, node = 0] = roleInFunction(tree, syntax, occurrence) ?? [];
  if (role === "parameter") return { start, end: tree.end[node], callsFrom: start };
  if (!found.isAtAny(rules.bindings, occurrence)) return undefined;
  const statement = REST_OF_STATEMENT.exec(tree.text.slice(start, start + 200))?.[0] ?? "";
  const callsFrom = role === "name" ? start : start + statement.length;
  const bodyOf = (above: number): number => syntax.functions[tree.type[above]]?.body.first(tree, above) ?? -1;
  let around = tree.parent[role === "name" ? node : occurrence.nodes[0]];
  while (around > 0 && !(rules.variableScope ? bodyOf(around) >= 0 : isBlock(tree, around))) {
    around = tree.parent[around];
  }
  const body = rules.variableScope === "function" ? bodyOf(Math.max(around, 0)) : -1;
  const from = body >= 0 ? Math.min(start, tree.start[body]) : start;
  return { start: from, end: tree.end[Math.max(around, 0)], callsFrom };
}

/** It starts and ends with a brace, and is no pattern such as that of `const { a } = b`. */
function isBlock({ text, start, end }: Tree, node: number): boolean {
  AFTER_PATTERN.lastIndex = end[node];
  return text[start[node]] === "{" && text[end[node] - 1] === "}" && !AFTER_PATTERN.test(text);
}
