import type { Variable } from "../../analysis/variables.js";
import type { Code, NamedFunction, RenamingRules } from "../../transform/code.js";
import type { TreeNode } from "../../tree/tree.js";
import { childrenOf, enclosing, holds, isInString, itemsOf, NAMED_IN_STRING, part } from "../shared/nodes.js";

const READS_NAMES = ["locals", "vars", "eval", "exec", "dir", "globals", "f_locals"];

function isDecorated({ parent }: TreeNode): boolean {
  return childrenOf(parent, "decorator").some(({ text }) => !/^@\s*(?:static|class)method\s*$/.test(text));
}

function scopeHazard(code: Code, { name, scope, mentions }: Variable): string | undefined {
  const isInScope = (leaf: TreeNode): boolean => holds(code.tree.node(scope), leaf);
  if (READS_NAMES.some((reader) => code.spelled(reader).some(isInScope))) return "its scope reads variables by name";
  if (code.spelled(name).some((leaf) => isInScope(leaf) && leaf.parent?.type === "dotted_name"))
    return "an import or a pattern has its name";
  const isPrinted = (leaf: number): boolean =>
    enclosing(code.tree.node(leaf), /^interpolation$/)?.children.some(({ type }) => type === "=") ?? false;
  return mentions.some(isPrinted) ? "an f-string prints its name" : undefined;
}

function variableHazard(code: Code, variable: Variable): string | undefined {
  const { tree } = code;
  const { name, kind, scope, declaration, mentions } = variable;
  if (mentions.some((leaf) => /^(?:function|class)_definition$/.test(tree.typeOf(tree.parent[leaf]))))
    return "a function or a class has its name";
  if (kind !== "parameter") return scopeHazard(code, variable);

  const owner = tree.node(scope);
  const parameters = part(owner, "parameters").children;
  const at = parameters.findIndex((parameter) => holds(parameter, tree.node(declaration)));
  const hasNoKeyword = parameters[at].text.startsWith("*") || parameters.slice(at).some(({ text }) => text === "/");
  if (hasNoKeyword) return scopeHazard(code, variable);
  if (parameters.slice(0, at).some(({ text }) => text.startsWith("*"))) return "it can only be passed by keyword";
  if (isDecorated(owner) || owner.child("name")?.text.startsWith("test"))
    return "a decorator or a test runner may read its name";
  const isKeyword = ({ parent, field }: TreeNode): boolean => parent?.type === "keyword_argument" && field === "name";
  const ownName = owner.child("name")?.text;
  const getsKeywords = code.nodes("dictionary_splat").some(({ parent }) => {
    const called = parent?.type === "argument_list" && parent.parent?.children[0].leaves().at(-1)?.text;
    return called && (called === ownName || ownName === "__init__");
  });
  const mayBeNamed = isInString(code, name) || code.spelled(name).some(isKeyword) || getsKeywords;
  return mayBeNamed ? "a call may pass it by keyword" : scopeHazard(code, variable);
}

function findFunctions(code: Code): NamedFunction[] {
  return code.nodes("function_definition").flatMap((definition) => {
    const name = part(definition, "name");
    const variable = code.variables.byLeaf.get(name.index);
    if (variable?.declaration !== name.index) return [];
    const scope = code.tree.node(variable.scope);
    const [first] = itemsOf(part(definition, "parameters"));
    const isMethod = scope.type === "class_definition" || /^(?:self|cls)$/.test(first?.text ?? "");
    const uses = isMethod ? code.spelled(name.text).filter(({ field }) => field === "attribute") : [];
    const mentions = [...code.mentionsOf(variable), ...uses];
    const hazard =
      (/^__.*__$|^test/.test(name.text) ? "it is called by its name" : undefined) ??
      (isDecorated(definition) ? "a decorator may read its name" : undefined) ??
      (isInString(code, name.text) ? NAMED_IN_STRING : undefined) ??
      (isMethod ? methodHazard(code, name, scope, uses) : undefined) ??
      scopeHazard(code, variable);
    return { name, mentions, isPrivate: name.text.startsWith("_") || scope.type === "function_definition", hazard };
  });
}

function methodHazard(code: Code, name: TreeNode, owner: TreeNode, uses: readonly TreeNode[]): string | undefined {
  if (!/^(?:\(\s*(?:object)?\s*\))?$/.test(owner.child("superclasses")?.text ?? "")) return "it may override a method";
  const namesakes = code.spelled(name.text).filter(({ parent }) => parent?.type === "function_definition");
  if (namesakes.length > 1) return "another function has its name";
  const isOwn = (use: TreeNode): boolean => {
    const receiver = part(use.parent as TreeNode, "object").text;
    const isInOwner = (enclosing(use, /^class_definition$/)?.index ?? 0) === owner.index;
    return receiver === owner.child("name")?.text || (isInOwner && /^(?:self|cls)$/.test(receiver));
  };
  return uses.every(isOwn) ? undefined : "an object of unknown type has a member of its name";
}

export default {
  reserved: "_ match case self cls",
  // Other files see the names of a module or a class.
  keepsName: ({ tree }, { scope, name }) =>
    scope === 0 || tree.typeOf(scope) === "class_definition" || /^(?:self|cls)$/.test(name),
  variableHazard,
  findFunctions,
  functionReturning: (name) => `def f():\n  return ${name}`,
} satisfies RenamingRules;
