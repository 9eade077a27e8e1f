import { groupBy } from "../../core/memo.js";
import type { Code, NamedFunction, RenamingRules } from "../../transform/code.js";
import type { TreeNode } from "../../tree/tree.js";
import { functionHazard, isTaken, variableHazard } from "../shared/c-family/macros/hazards.js";
import { recordUses } from "../shared/c-family/macros/uses.js";

function findFunctions(code: Code): NamedFunction[] {
  const byName = groupBy(code.functions, ({ name }) => name);
  const defined = groupBy(
    code.functions.filter(({ body }) => body),
    ({ name }) => name,
  );
  return [...defined].map(([name, namesakes]) => {
    const names = namesakes.map(({ nameNode }) => nameNode);
    const isVariable = ({ index }: TreeNode): boolean => code.variables.byLeaf.has(index);
    const mentions = code.spelled(name).filter((leaf) => leaf.type === "identifier" && !isVariable(leaf));
    const isStatic = !!byName.get(name)?.some(({ modifiers }) => modifiers.includes("static"));
    return { name: names[0], mentions, isPrivate: isStatic, hazard: functionHazard(code, names, mentions, isStatic) };
  });
}

export default {
  // Mostly macros of the standard headers and of compilers, and functions that a random name could spell.
  reserved: `_ true false NULL errno stdin stdout stderr unix linux bool asm typeof main assert EOF I complex
    remove rename`,
  recordUses,
  usedFrom: ["cpp"],
  isTaken,
  variableHazard,
  findFunctions,
  functionReturning: (name) => `int f() { return ${name}; }`,
} satisfies RenamingRules;
