import { NO } from "../../../analysis/flow/completion.js";
import { nodesOf, type Code } from "../../../transform/code.js";
import { block, replace, spanOf, type Fragment } from "../../../transform/edits.js";
import { oncePer } from "../../../core/memo.js";
import { keyOf, type Rewrite, type Site } from "../../../transform/site.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childrenOf, compactText, holds, itemsOf, part, partsOf, withoutParentheses } from "../../shared/nodes.js";
import { asStatements, isInBlock, linesOf } from "./blocks.js";
import { ControlFlow, labelOf, statementsOf } from "./control-flow.js";
import { ifChains } from "./if-to-switch.js";
import { isVariableOrTypeParameter, typeOf, variableOf } from "./types.js";

export default function switchToIf(code: Code): Site[] {
  const flow = new ControlFlow(code);
  const switches = code.nodes("switch_expression").flatMap((node) => {
    const key = `switch${keyOf(part(node, "condition"))}`;
    return isStatement(node) ? { node, key, rewrite: toIfs(code, node, flow) } : [];
  });
  return [...switches, ...ifChains(code, flow)].sort((one, other) => one.node.index - other.node.index);
}

function isStatement({ parent, field }: TreeNode): boolean {
  const type = parent?.type ?? "";
  if (/^(?:block|constructor_body|program|labeled_statement|switch_block_statement_group)$/.test(type)) return true;
  return type.endsWith("_statement") && /^(?:body|consequence|alternative)$/.test(field ?? "");
}

interface Branch {
  readonly constants: TreeNode[];
  isDefault: boolean;
  /** With its comments, and without the `break` that ends it. */
  body: TreeNode[];
  endingBreak?: TreeNode;
  last?: TreeNode;
  isRule?: boolean;
}

/** Labels with no statement between them are one branch. */
function branchesOf(node: TreeNode): Branch[] {
  const branches: Branch[] = [];
  for (const group of itemsOf(part(node, "body"))) {
    if (branches.length === 0 || branches.at(-1)?.last) branches.push({ constants: [], isDefault: false, body: [] });
    const branch = branches.at(-1) as Branch;
    for (const label of childrenOf(group, "switch_label")) {
      branch.isDefault ||= label.text === "default";
      const [, ...afterKeyword] = partsOf(label);
      for (const constant of afterKeyword) if (constant.type !== ",") branch.constants.push(constant);
    }
    const statements = statementsOf(group);
    const start = group.children.findLastIndex(({ type }) => type === ":" || type === "->") + 1;
    const isOneBlock = statements.length === 1 && statements[0].type === "block";
    const body = isOneBlock ? statements[0].children.slice(1, -1) : group.children.slice(start);
    const final = body.findLast(({ type }) => !type.endsWith("comment"));
    branch.endingBreak = final?.type === "break_statement" && !labelOf(final) ? final : undefined;
    branch.body = branch.endingBreak ? body.slice(0, body.indexOf(branch.endingBreak)) : body;
    branch.last = statements.at(-1);
    branch.isRule = group.type === "switch_rule";
  }
  return branches;
}

const WHOLE_NUMBER = /^(?:int|char|short|byte|Integer|Character|Short|Byte)$/;

/** `int` for every whole number, `String`, or an enum's name. */
function typeOfSelector(code: Code, selector: TreeNode, constants: readonly TreeNode[]): string | undefined {
  // Android's ids are ints.
  const types = [selector, ...constants.filter(({ type }) => type !== "identifier")].map((node, at) =>
    at > 0 && /(?:^|\.)R\.\w+\.\w+$|^-\d/.test(compactText(node)) ? "int" : typeOf(code, node),
  );
  const type = types.find((own) => own !== undefined);
  if (type === undefined || type === "String") return type;
  if (WHOLE_NUMBER.test(type)) return "int";
  const isOnlyType = !isVariableOrTypeParameter(code, type);
  return isOnlyType && constants.every((constant) => constant.type === "identifier") ? type : undefined;
}

const caseGroups = nodesOf("switch_block_statement_group");

/** The scopes of the variables that are used after the case that declares them. */
const sharingScopes = oncePer((code: Code) => {
  const shared = code.variables.all.filter(({ declaration, mentions }) => {
    const group = caseGroups(code).around(code.tree.node(declaration));
    return group && !holds(group, code.tree.node(mentions[mentions.length - 1]));
  });
  return new Set(shared.map(({ scope }) => scope));
});

function toIfs(code: Code, node: TreeNode, flow: ControlFlow): Rewrite | string {
  const branches = branchesOf(node);
  const constants = branches.flatMap((branch) => branch.constants);
  const tested = branches.filter(({ isDefault }) => !isDefault);
  const otherwise = branches.find(({ isDefault }) => isDefault);
  if (constants.some(({ type }) => /^(?:pattern|guard|null_literal)$/.test(type)))
    return "it has a pattern or null as a case";
  if (tested.length === 0) return "it has no case but the default";
  if (branches.slice(0, -1).some(({ last, isRule }) => !isRule && flow.completes(last) !== NO))
    return "a case may fall through";
  if (sharingScopes(code).has(part(node, "body").index)) return "its cases share a variable";
  const selector = withoutParentheses(part(node, "condition"));
  const type = typeOfSelector(code, selector, constants);
  if (type === undefined) return "the type that it switches on is not known";
  const isLocal = /^(?:local|parameter)$/.test(variableOf(code, selector)?.kind ?? "");
  const dropped = new Set(branches.map(({ endingBreak }) => endingBreak?.index));
  const breaks = flow.jumpsTo(node, "break").filter(({ index }) => !dropped.has(index));

  return ({ own }) => {
    const subject = isLocal ? selector.text : own("selected");
    // `equals` throws on null, as the switch did.
    const test = (constant: TreeNode): Fragment[] => {
      if (type !== "int") return [`${subject}.equals(${type === "String" ? "" : `${type}.`}`, spanOf(constant), ")"];
      const isLoose = /^(?:binary|ternary)_expression$/.test(constant.type);
      return isLoose ? [`${subject} == (`, spanOf(constant), ")"] : [`${subject} == `, spanOf(constant)];
    };
    const label = breaks.length > 0 ? own("cases") : undefined;
    const lines: Fragment[] = [
      ...(isLocal ? [] : [`\n${type} ${subject} = `, spanOf(selector), ";"]),
      label ? `\n${label}: ` : "\n",
      ...tested.flatMap(({ constants: values, body }, at) => [
        at > 0 ? " else if (" : "if (",
        ...values.flatMap((constant, place) => [place > 0 ? " || " : "", ...test(constant)]),
        ") ",
        ...block(linesOf(body)),
      ]),
      ...(otherwise ? [" else ", ...block(linesOf(otherwise.body))] : []),
    ];
    return [
      replace(node, asStatements(lines, !isInBlock(node))),
      ...breaks.map((jump) => replace(jump, `break ${label};`)),
    ];
  };
}
