// No preprocessor runs, so a name that a macro might read or spell is left alone.
import type { Variable } from "../../analysis/variables.js";
import { WORD, type Code, type NamedFunction, type RenamingRules } from "../../transform/code.js";
import type { TreeNode } from "../../tree/tree.js";
import { ancestorsOf, holds, isInString, NAMED_IN_STRING } from "../shared/nodes.js";

const LIKE_A_MACRO = /^(?:[A-Z][A-Z\d_]+|offsetof|container_of|list_\w+)$/;

function macroHazard(code: Code, name: string, mentions: readonly TreeNode[]): string | undefined {
  const definitions = code.nodes("preproc_arg");
  if (definitions.some(({ text }) => text.match(WORD)?.includes(name))) return "a macro has its name";
  const mayQuote = (macro: string): boolean => {
    const definition = code.spelled(macro).find(({ parent }) => parent?.type === "preproc_function_def")?.parent;
    // Its argument may become a string, part of a name, or a member.
    return definition ? /#|->|\./.test(definition.child("value")?.text ?? "") : LIKE_A_MACRO.test(macro);
  };
  const isQuoted = mentions.some((mention) =>
    ancestorsOf(mention).some((call) => call.type === "call_expression" && mayQuote(call.children[0].text)),
  );
  return isQuoted ? "a macro takes it, and may use its spelling" : undefined;
}

function variableHazard(code: Code, variable: Variable): string | undefined {
  const { name, scope, mentions } = variable;
  const { tree, variables } = code;
  const others = code.spelled(name).filter((leaf) => holds(tree.node(scope), leaf) && !mentions.includes(leaf.index));
  if (others.some(({ index }) => variables.byLeaf.get(index)?.scope === scope))
    return "it is declared twice, as under #if and #else";
  if (others.some(({ type }) => type === "type_identifier")) return "it may be what is parsed as a type of its name";
  return macroHazard(code, name, code.mentionsOf(variable));
}

function findFunctions(code: Code): NamedFunction[] {
  const seen = new Set<string>();
  return code.functions.flatMap(({ name, nameNode, body, modifiers }) => {
    if (!body || seen.has(name)) return [];
    seen.add(name);
    const isVariable = ({ index }: TreeNode): boolean => code.variables.byLeaf.has(index);
    const mentions = code.spelled(name).filter((leaf) => leaf.type === "identifier" && !isVariable(leaf));
    const hazard =
      (name === "main" ? "the runtime calls it by its name" : undefined) ??
      (/\b__(?:func|FUNCTION|PRETTY_FUNCTION)__\b/.test(body.text) ? "it reads its own name" : undefined) ??
      (isInString(code, name) ? NAMED_IN_STRING : macroHazard(code, name, mentions));
    return { name: nameNode, mentions, isPrivate: modifiers.includes("static"), hazard };
  });
}

export default {
  // Mostly macros of the standard headers and of compilers.
  reserved: "_ true false NULL errno stdin stdout stderr unix linux bool asm typeof main assert EOF I complex",
  variableHazard,
  findFunctions,
  functionReturning: (name) => `int f() { return ${name}; }`,
} satisfies RenamingRules;
