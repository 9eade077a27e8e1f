// What a Python file does with names that a function, a method or a parameter may have, here or in another file.
import { nodesOf, type Code } from "../../transform/code.js";
import { oncePer } from "../../core/memo.js";
import { recordWords, type NameIndex, type UseRecorder } from "../../transform/name-index.js";
import type { TreeNode } from "../../tree/tree.js";
import { itemsOf, part } from "../shared/nodes.js";
import { BUILTINS, INERT_BASES, OWN_NAME, READ_SIGNATURES } from "./known-names.js";

/** An attribute of any object but `self`, an imported name, or one that `import *` may bring. */
export const MEMBER = "member";
/** An attribute of `self`, or a name that a class defines. */
export const OWN_MEMBER = "own member";
/** A name that is used other than by calling it, so that its function may be called under another name. */
export const VALUE = "value";
/** The keyword of an argument, alone and after its callee's name and a space. */
export const KEYWORD = "keyword";
/** The callee of `f(**options)`, and of `f(**kwargs)` that only passes on a function's own. */
export const [GETS_DICTIONARY, GETS_KWARGS] = ["gets dictionary", "gets kwargs"];
/** A class that has subclasses. It is also the link from a class to each base. */
export const BASE = "base";
/** A word of code that is in a string, such as a doctest. */
export const IN_CODE_STRING = "in code string";
/** What some file does. The names are those below. */
export const HABIT = "habit";
export const [IMPORTS_ALL, READS_SIGNATURES, READS_NAMES] = ["imports all", "reads signatures", "reads names"];
/** The callee, in `cls(...)` and `type(self)(...)`. */
export const ANY_CLASS = "any class";

const [CLASS, SUBCLASS, MODULE, BASE_MODULE] = ["class", "subclass", "module", "base module"];

export const classes = nodesOf("class_definition");
export const isSelf = (node: TreeNode): boolean => node.isLeaf && /^(?:self|cls)$/.test(node.text);

/** `c` in `a.b.c` and in `a.b.c[d]`. */
export function lastName(expression: TreeNode): string {
  const node = expression.type === "subscript" ? part(expression, "value") : expression;
  return node.type === "attribute" ? part(node, "attribute").text : node.isLeaf ? node.text : "?";
}

export function basesOf(definition: TreeNode): TreeNode[] {
  const list = definition.child("superclasses");
  const bases = list ? itemsOf(list).map((own) => (own.type === "keyword_argument" ? part(own, "value") : own)) : [];
  return bases.filter((base) => !INERT_BASES.test(lastName(base)));
}

/** The module that the first name of an expression was imported from, or is. */
export function moduleOf(code: Code, expression: TreeNode): string | undefined {
  let first = expression;
  while (!first.isLeaf) first = code.tree.node(first.index + 1);
  const variable = code.variables.byLeaf.get(first.index);
  if (variable?.kind !== "import") return undefined;
  const item = code.tree.node(variable.declaration).parent as TreeNode;
  const statement = item.parent as TreeNode;
  // `from` and the module come first.
  return statement.type === "import_from_statement"
    ? code.tree.node(statement.index + 2).text
    : (item.child("name") ?? item).text;
}

/** The classes whose methods a library may call: those with a base that no given file defines, and their mixins. */
export const classesOfLibraries = oncePer((index: NameIndex) => {
  const isGiven = (module: string): boolean => module.split(".").some((own) => own === "" || index.has(MODULE, own));
  const unknown = index.names(BASE).filter((base) => !index.has(CLASS, base));
  const imported = index.names(BASE_MODULE).flatMap((own) => (isGiven(own.split(" ")[0]) ? [] : own.split(" ")[1]));
  return relativesOf(index, [...unknown, ...imported]);
});

/** The classes that may give members to an instance of one of these. */
export function relativesOf(index: NameIndex, names: readonly string[]): Set<string> {
  return index.reached(BASE, index.reached(SUBCLASS, names));
}

/** The classes whose constructors a call with a dictionary may run. */
export const classesGettingDictionaries = oncePer((index: NameIndex) =>
  index.reached(BASE, index.names(GETS_DICTIONARY)),
);

export function recordStructure(recorder: UseRecorder, code: Code): void {
  const { add, link, path } = recorder;
  for (const module of path.replace(/\.\w+$/, "").split("/")) add(MODULE, module);
  // A stub declares the functions of another file.
  if (path.endsWith(".pyi")) recordAsCode(recorder, code.text);
  for (const definition of classes(code).nodes) {
    const name = part(definition, "name").text;
    add(CLASS, name);
    for (const base of basesOf(definition)) {
      const module = moduleOf(code, base);
      add(BASE, lastName(base));
      link(BASE, name, lastName(base));
      link(SUBCLASS, lastName(base), name);
      if (module !== undefined) add(BASE_MODULE, `${module.replace(/\s/g, "")} ${name}`);
    }
  }
  for (const { name, scope } of code.variables.all)
    if (code.tree.typeOf(scope) === "class_definition") add(OWN_MEMBER, name);
  recordNames(recorder, code);
  for (const call of code.nodes("call")) recordArguments(recorder, code, call);
}

/** For text that is run or checked as code, and has no tree. */
export function recordAsCode(recorder: UseRecorder, text: string): void {
  for (const role of [IN_CODE_STRING, MEMBER, VALUE]) recordWords(text, role, recorder);
  for (const [, keyword] of text.matchAll(/[(,]\s*(\w+)\s*[=:]/g)) recorder.add(KEYWORD, keyword);
}

function mayBeFunction(code: Code, object: TreeNode): boolean {
  if (/^(?:cls|__class__)$/.test(lastName(object)) || object.type === "call") return false;
  return !object.isLeaf || /^(?:local|parameter)$/.test(code.variables.byLeaf.get(object.index)?.kind ?? "");
}

function recordNames({ add }: UseRecorder, code: Code): void {
  const importsAll = code.nodes("wildcard_import").length > 0;
  if (importsAll) add(HABIT, IMPORTS_ALL);
  for (const leaf of code.nodes("identifier")) {
    const [name, parent, variable] = [leaf.text, leaf.parent as TreeNode, code.variables.byLeaf.get(leaf.index)];
    const isAttribute = leaf.field === "attribute";
    if (READ_SIGNATURES.test(name) && (isAttribute || variable?.kind === "import")) add(HABIT, READS_SIGNATURES);
    if (isAttribute && OWN_NAME.test(name) && mayBeFunction(code, part(parent, "object"))) add(HABIT, READS_NAMES);
    if (isAttribute) add(isSelf(part(parent, "object")) ? OWN_MEMBER : MEMBER, name);
    else if (parent.type === "dotted_name") add(MEMBER, name);
    else if (importsAll && (variable?.scope ?? 0) === 0 && leaf.field !== "name") add(MEMBER, name);
    const isNamed =
      leaf.field === "name" || (parent.type === "dotted_name" && parent.parent?.type !== "aliased_import");
    const isLocal = (variable?.kind === "local" || variable?.kind === "parameter") && variable.scope !== 0;
    if (!isNamed && !isLocal && (isAttribute ? parent : leaf).field !== "function") add(VALUE, name);
  }
}

function recordArguments({ add }: UseRecorder, code: Code, call: TreeNode): void {
  const [called, list] = [part(call, "function"), part(call, "arguments")];
  const variable = code.variables.byLeaf.get(called.index);
  const makesAnyClass = called.type === "call" || /^(?:cls|__class__)$/.test(lastName(called));
  const callee = makesAnyClass ? ANY_CLASS : lastName(called);
  // `sorted(key=f)` passes its keyword to no other function.
  const keepsKeywords = called.isLeaf && !variable && BUILTINS.has(callee) && callee !== "dict";
  for (const argument of list.children) {
    if (argument.type === "keyword_argument") {
      const keyword = part(argument, "name").text;
      add(KEYWORD, `${callee} ${keyword}`);
      if (!keepsKeywords) add(KEYWORD, keyword);
    } else if (argument.type === "dictionary_splat") {
      const declaration = code.variables.byLeaf.get(argument.index + 2)?.declaration;
      const isPassedOn =
        argument.tree.size[argument.index] === 3 &&
        declaration !== undefined &&
        code.tree.node(declaration).parent?.type === "dictionary_splat_pattern";
      add(isPassedOn ? GETS_KWARGS : GETS_DICTIONARY, callee);
    }
  }
}
