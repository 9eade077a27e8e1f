import type { Variable } from "../../analysis/variables.js";
import { leavesWhere, nodesOf, type Code, type NamedFunction, type RenamingRules } from "../../transform/code.js";
import { groupBy, oncePer } from "../../core/memo.js";
import { IN_STRING } from "../../transform/name-index.js";
import {
  IS_CALLED_BY_NAME,
  MAY_OVERRIDE,
  READS_BY_NAME,
  reflectionHazard,
  UNKNOWN_MEMBER,
  unparsedHazard,
  USED_ELSEWHERE,
} from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, itemsOf, part } from "../shared/nodes.js";
import { IN_STUB, isDecorated, isStub, keywordHazard } from "./keywords.js";
import { BUILTINS, CALLED_BY_NAME, OWN_NAME, PROTOCOL_METHODS, READ_VARIABLES } from "./known-names.js";
import { IN_QUERY, isSearched, moduleName, recordReflection } from "./reflection.js";
import * as uses from "./uses.js";

const readers = nodesOf("identifier", ({ text }) => READ_VARIABLES.includes(text));
const inDottedNames = leavesWhere(({ parent }) => parent?.type === "dotted_name");
const attributes = leavesWhere(({ field }) => field === "attribute");
const printedExpressions = nodesOf("interpolation", (node) => childOf(node, "=") !== undefined);
const classMembers = oncePer(({ variables, tree }: Code) =>
  groupBy(
    variables.all.filter(({ scope }) => tree.typeOf(scope) === "class_definition"),
    ({ name }) => name,
  ),
);
const definitions = leavesWhere(({ parent, field }) => field === "name" && parent?.type === "function_definition");

function scopeHazard(code: Code, variable: Variable): string | undefined {
  const { name } = variable;
  const scope = code.tree.node(variable.scope);
  if (readers(code).hasIn(scope) || code.ownUses.has(IN_QUERY, name)) return READS_BY_NAME;
  if (inDottedNames(code, name).hasIn(scope)) return "an import or a pattern has its name";
  const isPrinted = code.mentionsOf(variable).some((mention) => printedExpressions(code).around(mention));
  return isPrinted ? "an f-string prints its name" : undefined;
}

function variableHazard(code: Code, variable: Variable): string | undefined {
  const { tree } = code;
  if (variable.mentions.some((leaf) => /^(?:function|class)_definition$/.test(tree.typeOf(tree.parent[leaf]))))
    return "a function or a class has its name";
  return (variable.kind === "parameter" ? keywordHazard(code, variable) : undefined) ?? scopeHazard(code, variable);
}

function findFunctions(code: Code): NamedFunction[] {
  return code.nodes("function_definition").flatMap((definition) => {
    const name = part(definition, "name");
    const variable = code.variables.byLeaf.get(name.index);
    if (variable?.declaration !== name.index) return [];
    const scope = code.tree.node(variable.scope);
    const [first] = itemsOf(part(definition, "parameters")) as (TreeNode | undefined)[];
    // A snippet may be a method without its class.
    const isMethod = scope.type === "class_definition" || (first !== undefined && uses.isSelf(first));
    const isShared = isMethod && definitions(code, name.text).nodes.length > 1;
    const mentions = [
      ...code.mentionsOf(variable),
      ...(isMethod && !isShared ? attributes(code, name.text).nodes : []),
    ];
    const isNested = scope.type === "function_definition";
    const hazard =
      (CALLED_BY_NAME.test(name.text) ? IS_CALLED_BY_NAME : undefined) ??
      (isDecorated(definition) ? "a decorator may read its name" : undefined) ??
      (isStub(code) ? IN_STUB : undefined) ??
      (isNested && !code.ownUses.has(IN_STRING, name.text) ? undefined : reflectionHazard(code, name.text)) ??
      (isShared ? "another function has its name" : undefined) ??
      (isMethod ? methodHazard(code, name.text, scope) : undefined) ??
      (mayBeAskedItsName(code, mentions) ? "it is handed on, and its __name__ may be read" : undefined) ??
      (isNested ? undefined : earlierMeaningHazard(code, definition, variable)) ??
      (scope.index === 0 ? moduleHazard(code, name.text) : undefined) ??
      scopeHazard(code, variable);
    const isIsolated = !isMethod && (isNested || !code.anywhere(uses.HABIT, uses.IMPORTS_ALL));
    return { name, mentions, isPrivate: name.text.startsWith("_") || isNested, isIsolated, hazard };
  });
}

function mayBeAskedItsName(code: Code, mentions: readonly TreeNode[]): boolean {
  return mentions.some((mention) => {
    const { field, parent } = mention.field === "attribute" ? (mention.parent as TreeNode) : mention;
    if (field === "object") return OWN_NAME.test(uses.lastName(parent as TreeNode));
    return field !== "function" && field !== "name" && code.anywhere(uses.HABIT, uses.READS_NAMES);
  });
}

/** Until a `def` in a module or a class has run, and after a `del`, its name means what it means further out. */
function earlierMeaningHazard(
  code: Code,
  definition: TreeNode,
  { name, scope, mentions }: Variable,
): string | undefined {
  const statement = definition.parent?.type === "decorated_definition" ? definition.parent : definition;
  const isCertain = (scope === 0 ? statement.parent : statement.parent?.parent)?.index === scope;
  const body = part(definition, "body");
  const others = mentions
    .map((leaf) => code.tree.node(leaf))
    .filter(({ field, parent }) => field !== "name" || parent?.type !== "function_definition");
  const mayMiss = others.some((own) => !isCertain || own.index < body.index || deletions(code).around(own));
  const hasOther =
    scope !== 0 ||
    BUILTINS.has(name) ||
    /^[A-Z]\w*(?:Error|Warning)$/.test(name) ||
    code.ownUses.has(uses.HABIT, uses.IMPORTS_ALL);
  if (mayMiss && hasOther) return "its name may mean something else before it is defined";
  // In `class A: f = f`, the second is the module's.
  return scope === 0 &&
    classMembers(code)
      .get(name)
      ?.some((own) => own.mentions.length > 1)
    ? "a class may use it before hiding it"
    : undefined;
}

const deletions = nodesOf("delete_statement");

function moduleHazard(code: Code, name: string): string | undefined {
  if (isSearched(code, undefined)) return "its module's members are looked up by computed names";
  if (code.ownUses.has(uses.IN_CODE_STRING, name)) return IN_DOCTEST;
  if (code.elsewhere(uses.MEMBER, name)) return USED_ELSEWHERE;
  // A module can import itself.
  const module = moduleName(code.file?.path ?? "");
  const isOfModule = ({ parent }: TreeNode): boolean => uses.lastName(part(parent as TreeNode, "object")) === module;
  return attributes(code, name).nodes.some(isOfModule)
    ? "it is reached through its module"
    : unparsedHazard(code, name);
}

const IN_DOCTEST = "code in a string has its name, as a doctest does";

function methodHazard(code: Code, name: string, owner: TreeNode): string | undefined {
  const isInClass = owner.type === "class_definition";
  const className = isInClass ? part(owner, "name").text : "";
  if (uses.classesOfLibraries(code.allUses).has(className)) return MAY_OVERRIDE;
  if (isInClass && PROTOCOL_METHODS.has(name)) return "a library may call it by its name";
  if (isInClass && isSearched(code, className)) return "its class's members are looked up by computed names";
  if ((classMembers(code).get(name)?.length ?? 0) > 1) return "another class has a member of its name";
  const isOwn = (use: TreeNode): boolean => {
    const receiver = part(use.parent as TreeNode, "object");
    const isInOwner = (uses.classes(code).around(use)?.index ?? 0) === owner.index;
    return receiver.text === className || (isInOwner && uses.isSelf(receiver));
  };
  const own = attributes(code, name).nodes;
  const mangled = `_${className.replace(/^_+/, "")}${name}`;
  if (!own.every(isOwn) || code.anywhere(uses.MEMBER, mangled) || code.anywhere(uses.OWN_MEMBER, mangled))
    return UNKNOWN_MEMBER;
  if (code.ownUses.has(uses.IN_CODE_STRING, name)) return IN_DOCTEST;
  if (!isInClass) return undefined;
  const hasRelatives = uses.basesOf(owner).length > 0 || code.anywhere(uses.BASE, className);
  if (code.elsewhere(uses.MEMBER, name) || (hasRelatives && code.elsewhere(uses.OWN_MEMBER, name)))
    return USED_ELSEWHERE;
  const classVariable = code.variables.byLeaf.get(part(owner, "name").index);
  const isClassUsed = (classVariable?.mentions.length ?? 0) > 1 || code.elsewhere(uses.MEMBER, className);
  if (own.length === 0 && isClassUsed) return "no given file calls it, so a library may";
  return unparsedHazard(code, name);
}

export default {
  reserved: `_ match case self cls ${[...BUILTINS].join(" ")}`,
  recordUses(recorder, _, code) {
    if (!code) return;
    uses.recordStructure(recorder, code);
    recordReflection(recorder, code);
  },
  // A parameter of this name would catch an argument that was meant for `**kwargs`.
  isTaken: (code, name) => code.elsewhere(uses.KEYWORD, name),
  // Other files see the names of a module or a class.
  keepsName: ({ tree }, { scope, name }) =>
    scope === 0 || tree.typeOf(scope) === "class_definition" || /^(?:self|cls)$/.test(name),
  variableHazard,
  findFunctions,
  functionReturning: (name) => `def f():\n  return ${name}`,
} satisfies RenamingRules;
