import { UNSURE, YES } from "../../../analysis/flow/completion.js";
import type { Code } from "../../../transform/code.js";
import { block, indented, replace, spanOf, type Fragment } from "../../../transform/edits.js";
import { keyOf, type Rewrite, type Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { compactText, itemsOf, part, withoutParentheses } from "../../shared/nodes.js";
import { insideOf } from "./blocks.js";
import { statementsOf, type ControlFlow } from "./control-flow.js";
import { declaredType, hasModifier, variableOf } from "./types.js";

interface Test {
  readonly subject: TreeNode;
  readonly constant: TreeNode;
  readonly byEquals: boolean;
}

interface Link {
  readonly tests: readonly Test[];
  readonly body: TreeNode;
}

const LITERAL = /^(?:-?(?:0|[1-9]\d*)|0[xX][\da-fA-F]+|'(?:[^\\]|\\[ntr\\'"])'|"(?:[^"\\]|\\[ntr\\"])*")$/;
const ESCAPES: Record<string, string | undefined> = { n: "\n", t: "\t", r: "\r" };
const RANGES: Record<string, readonly [number, number] | undefined> = {
  byte: [-128, 127],
  short: [-32_768, 32_767],
  char: [0, 65_535],
  int: [-(2 ** 31), 2 ** 31 - 1],
};

const spellingOf = (node: TreeNode): string => (node.type === "unary_expression" ? compactText(node) : node.text);

function valueOf(constant: TreeNode): number | string {
  const text = spellingOf(constant);
  if (!text.startsWith("'")) return text.startsWith('"') ? text : Number(text);
  return (text[1] === "\\" ? (ESCAPES[text[2]] ?? text[2]) : text[1]).charCodeAt(0);
}

/** The tests in `a == 1 || a == 2` or `a.equals("b")`. Undefined for any other condition. */
function testsOf(condition: TreeNode): Test[] | undefined {
  const tests: Test[] = [];
  for (const waiting = [condition]; waiting.length > 0;) {
    const node = withoutParentheses(waiting.pop() as TreeNode);
    const operator = node.type === "binary_expression" && part(node, "operator").text;
    const byEquals = node.type === "method_invocation" && part(node, "name").text === "equals";
    if (operator === "||") {
      waiting.push(part(node, "right"), part(node, "left"));
      continue;
    }
    if (!byEquals && operator !== "==") return undefined;
    const sides = byEquals
      ? [node.child("object") ?? node, ...itemsOf(part(node, "arguments"))]
      : [part(node, "left"), part(node, "right")];
    const [subject, constant] = sides
      .map(withoutParentheses)
      .sort((one) => (!byEquals && !LITERAL.test(spellingOf(one)) ? -1 : 0));
    if (sides.length !== 2 || !LITERAL.test(spellingOf(constant))) return undefined;
    tests.push({ subject, constant, byEquals });
  }
  return tests;
}

/** Chains of two ifs or more that compare one expression with literals. */
export function ifChains(code: Code, flow: ControlFlow): Site[] {
  return code.nodes("if_statement").flatMap((node) => {
    if (node.field === "alternative") return [];
    const links: Link[] = [];
    let rest: TreeNode | undefined = node;
    for (; rest?.type === "if_statement"; rest = rest.child("alternative")) {
      const tests = testsOf(part(rest, "condition"));
      const subject = keyOf((links[0]?.tests ?? tests)?.[0].subject);
      if (!tests?.every((test) => keyOf(test.subject) === subject)) break;
      links.push({ tests, body: part(rest, "consequence") });
    }
    if (links.length < 2) return [];
    const key = `if${keyOf(links[0].tests[0].subject)}`;
    return { node, key, rewrite: toSwitch(code, flow, node, links, rest) };
  });
}

function toSwitch(code: Code, flow: ControlFlow, node: TreeNode, links: Link[], rest?: TreeNode): Rewrite | string {
  const tests = links.flatMap((link) => link.tests);
  const { subject } = tests[0];
  const variable = variableOf(code, subject);
  const isSame = (test: Test): boolean => variableOf(code, test.subject) === variable;
  if (!variable || !tests.every(isSame) || hasModifier(code, variable, "volatile"))
    return "what it compares may change between the tests";
  const type = declaredType(code, variable) ?? "";
  const values = tests.map(({ constant }) => valueOf(constant));
  const [least, most] = RANGES[type] ?? [1, 0];
  const fits = (value: number | string, at: number): boolean =>
    typeof value === "string" ? type === "String" && tests[at].byEquals : value >= least && value <= most;
  if (!values.every(fits)) return "a switch cannot take its type or its values";
  if (new Set(values).size < values.length) return "it tests one value twice";
  if (flow.breaksOutOf(node)) return "a break in it would leave the switch instead";
  if (links.some(({ body }) => flow.completes(body) === UNSURE)) return "a break after a branch may be unreachable";

  const caseBody = (body: TreeNode, breaks: boolean): Fragment[] => {
    const lines = [...insideOf(body), breaks ? "\nbreak;" : ""];
    const declares = body.type === "block" && statementsOf(body).some(({ type: own }) => own.endsWith("_declaration"));
    return declares ? [" ", ...block(lines)] : indented(lines);
  };
  const cases = links.flatMap(({ tests: own, body }) => [
    ...own.flatMap(({ constant }) => ["\ncase ", spanOf(constant), ":"]),
    ...caseBody(body, flow.completes(body) === YES),
  ]);
  const otherwise = rest ? ["\ndefault:", ...caseBody(rest, false)] : [];
  return () => [replace(node, "switch (", spanOf(subject), ") ", block([...cases, ...otherwise]))];
}
