// The names that a Python file reaches through strings: written out, put together, or listed from an object.
import { oncePer } from "../../core/memo.js";
import type { Code } from "../../transform/code.js";
import {
  IN_STRING,
  nameInString,
  PREFIX,
  recordWords,
  SUFFIX,
  type NameIndex,
  type UseRecorder,
} from "../../transform/name-index.js";
import type { TreeNode } from "../../tree/tree.js";
import { itemsOf, part } from "../shared/nodes.js";
import { LIST_MEMBERS, LOOK_UP_MEMBER, OWN_NAME } from "./known-names.js";
import { classes, HABIT, READS_NAMES, isSelf, lastName, moduleOf, recordAsCode, relativesOf } from "./uses.js";

/** A class or module whose members are looked up by names that could be any. */
const SEARCHED = "searched";
/** A string that is a dictionary's key, and so may become a keyword. */
export const KEY = "key";
/** A variable that a string names, as `@limit` does in a query of pandas. */
export const IN_QUERY = "in query";

const COMPUTES_NAMES = /\b(?:getattr|hasattr|setattr|methodcaller|attrgetter|getmembers|dir|vars|globals|__dict__)\b/;
const RUNS_CODE = /^(?:eval|exec|compile|timeit|Timer|run|runctx)$/;
const HOLE = /\{[^{}]*\}|%(?:\(\w*\))?[sd]/;

export function moduleName(path: string): string {
  return path
    .replace(/(?:\/__init__)?\.\w+$/, "")
    .split("/")
    .at(-1) as string;
}

const searchedClasses = oncePer((index: NameIndex) => relativesOf(index, index.names(SEARCHED)));

/** Whether the members of a class, or else of the module, are looked up by names that could be any. */
export function isSearched(code: Code, className: string | undefined): boolean {
  return searchedClasses(code.allUses).has(className ?? moduleName(code.file?.path ?? ""));
}

export function recordReflection(recorder: UseRecorder, code: Code): void {
  const computesNames = COMPUTES_NAMES.test(code.text);
  for (const string of code.nodes("string")) {
    recordString(recorder, string);
    if (computesNames) for (const [role, affix] of affixesOf(string)) recorder.add(role, affix);
  }
  if (!computesNames) return;
  const search = (object: TreeNode): void => recorder.add(SEARCHED, ownerOf(code, object, recorder.path));
  for (const call of code.nodes("call")) {
    const callee = lastName(part(call, "function"));
    if (!LOOK_UP_MEMBER.test(callee) && !LIST_MEMBERS.test(callee)) continue;
    const [object, name] = itemsOf(part(call, "arguments")) as (TreeNode | undefined)[];
    // An instance's `vars` has no methods, and `setattr` calls none.
    if (!object || /^(?:set|del)attr$/.test(callee) || (callee === "vars" && object.text === "self")) continue;
    if (LIST_MEMBERS.test(callee) || (name && !hasFixedPart(valueOf(code, name)))) search(object);
  }
  for (const { field, parent } of code.spelled("__dict__")) {
    const object = field === "attribute" ? parent?.child("object") : undefined;
    if (object && object.text !== "self") search(object);
  }
}

/** Without its prefix and quotes. */
function contentOf(string: TreeNode): string {
  const { children, tree } = string;
  return tree.text.slice(tree.end[children[0].index], tree.start[children[children.length - 1].index]);
}

function calleeAround({ parent }: TreeNode): string {
  return parent?.type === "argument_list" && parent.parent?.type === "call"
    ? lastName(part(parent.parent, "function"))
    : "";
}

function recordString(recorder: UseRecorder, string: TreeNode): void {
  const { add } = recorder;
  const [text, callee] = [contentOf(string), calleeAround(string)];
  const name = nameInString(text);
  if (name) add(IN_STRING, name);
  if (OWN_NAME.test(text) && LOOK_UP_MEMBER.test(callee)) add(HABIT, READS_NAMES);
  // `vars` turns a command's options into a dictionary.
  if (callee === "add_argument" || callee === "add_option") add(KEY, text.replace(/^-+/, "").replaceAll("-", "_"));
  if (name && (/^(?:key|subscript)$/.test(string.field ?? "") || callee === "setdefault")) add(KEY, name);
  if (string.field === "object" && lastName(string.parent as TreeNode) === "split")
    recordWords(text, IN_STRING, recorder);
  if (RUNS_CODE.test(callee)) recordAsCode(recorder, text);
  if (text.includes(">>>"))
    for (const line of text.split("\n"))
      if (/^\s*(?:>>>|\.\.\.) /.test(line)) recordAsCode(recorder, `,${line.replace(/[>.]{3}/, "")}`);
  if (/^(?:query|eval)$/.test(callee)) for (const [, variable] of text.matchAll(/@(\w+)/g)) add(IN_QUERY, variable);
}

/** The fixed start or end of the names that a string may be a part of, each with its role. */
function affixesOf(string: TreeNode): [string, string][] {
  const pieces = contentOf(string).split(HOLE);
  if (!pieces.every((piece) => /^\w*$/.test(piece))) return [];
  const [start, end] = [pieces[0], pieces[pieces.length - 1]];
  if (pieces.length > 1) return start ? [[PREFIX, start]] : end ? [[SUFFIX, end]] : [];
  const side = /^(?:binary_operator|augmented_assignment)$/.test(string.parent?.type ?? "") ? string.field : undefined;
  const callee = calleeAround(string);
  // A test for an underscore sorts out the private names, and looks for none.
  if (/^_*$/.test(start) && side !== "left") return [];
  if (side === "left" || callee === "startswith") return [[PREFIX, start]];
  if (side === "right" || callee === "endswith") return [[SUFFIX, start]];
  return start.endsWith("_") && !start.startsWith("__") ? [[PREFIX, start]] : [];
}

/** The value that a variable is first given, or else the expression itself. */
function valueOf(code: Code, expression: TreeNode): TreeNode {
  const declaration = code.variables.byLeaf.get(expression.index)?.declaration;
  const holder = declaration === undefined ? undefined : code.tree.node(declaration).parent;
  return (holder?.type === "assignment" && holder.child("right")) || expression;
}

/** Whether `recordString` or `affixesOf` has taken down what the name may be. */
function hasFixedPart(name: TreeNode): boolean {
  const isFormatted = name.type === "call" && lastName(part(name, "function")) === "format";
  const parts = isFormatted
    ? part(name, "function").children
    : name.type === "binary_operator"
      ? name.children
      : [name];
  return parts.some(
    (own) =>
      own.type === "string" && (affixesOf(own).length > 0 || (parts.length === 1 && !!nameInString(contentOf(own)))),
  );
}

/** The name of the class or module that an expression is, or is an instance of. */
function ownerOf(code: Code, expression: TreeNode, path: string): string {
  const object = valueOf(code, expression);
  if (isSelf(object) || /^(?:type\(self\)|self\.__class__|super\(\))$/.test(object.text))
    return classes(code).around(object)?.child("name")?.text ?? "";
  if (object.type === "subscript" && part(object, "subscript").text === "__name__") return moduleName(path);
  const named = object.type === "call" ? part(object, "function") : object;
  const variable = code.variables.byLeaf.get(named.index);
  const item =
    variable && moduleOf(code, named) !== undefined ? code.tree.node(variable.declaration).parent : undefined;
  if (item?.type === "aliased_import") return part(item, "name").text.split(".").at(-1) as string;
  return variable?.kind === "local" || variable?.kind === "parameter" ? "?" : lastName(named);
}
