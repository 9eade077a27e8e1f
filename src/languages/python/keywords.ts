// Whether a call may depend on a parameter's name.
import type { Variable } from "../../analysis/variables.js";
import { memoized, oncePer } from "../../core/memo.js";
import type { Code } from "../../transform/code.js";
import { IN_STRING } from "../../transform/name-index.js";
import { reflectionHazard, unparsedHazard } from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { part, precedingRun } from "../shared/nodes.js";
import { PROTOCOL_METHODS, TAKES_FIXTURES } from "./known-names.js";
import { isSearched, KEY } from "./reflection.js";
import * as uses from "./uses.js";

const BY_KEYWORD = "a call may pass it by keyword";
export const IN_STUB = "it is a stub of another file";
export const isStub = ({ file }: Code): boolean => file?.path.endsWith(".pyi") ?? false;

export function isDecorated(definition: TreeNode): boolean {
  return precedingRun(definition, "decorator").some(({ text }) => !/^@\s*(?:static|class)method\s*$/.test(text));
}

/** What the parameters of one function or lambda have in common. */
const signaturesIn = oncePer((code: Code) =>
  memoized((scope: number) => {
    const owner = code.tree.node(scope);
    const parameters = part(owner, "parameters").children;
    const holder = code.variables.byLeaf.get(owner.child("name")?.index ?? -1)?.scope ?? 0;
    const isMethod = code.tree.typeOf(holder) === "class_definition";
    return {
      name: owner.child("name")?.text,
      className: isMethod ? part(code.tree.node(holder), "name").text : undefined,
      isDecorated: isDecorated(owner),
      slash: parameters.find(({ type }) => type === "positional_separator")?.index ?? 0,
      star: parameters.find(({ text }) => text.startsWith("*"))?.index ?? Infinity,
    };
  }),
);

export function keywordHazard(code: Code, { name, scope, declaration }: Variable): string | undefined {
  const { name: callee = "", className, isDecorated: hasDecorator, slash, star } = signaturesIn(code)(scope);
  const holder = code.tree.node(declaration).parent as TreeNode;
  const has = (role: string, key = callee): boolean => code.anywhere(role, key);
  if (holder.type.endsWith("splat_pattern") || declaration < slash) return undefined;
  if (declaration > star) return "it can only be passed by keyword";
  if (hasDecorator || TAKES_FIXTURES.test(callee)) return "a decorator or a test runner may read its name";
  if (isStub(code)) return IN_STUB;
  const isSpecial = /^__.*__$/.test(callee);
  const isOfLibrary = className !== undefined && uses.classesOfLibraries(code.allUses).has(className);
  const isOption = holder.type.endsWith("default_parameter") && callee !== "__init__";
  if (isOfLibrary || (className !== undefined && isOption && (isSpecial || PROTOCOL_METHODS.has(callee))))
    return "a library may pass it by keyword";

  const isConstructor = /^__(?:init|new)__$/.test(callee);
  const getsDictionary =
    has(uses.GETS_DICTIONARY) ||
    (isConstructor &&
      (has(uses.GETS_DICTIONARY, uses.ANY_CLASS) ||
        uses.classesGettingDictionaries(code.allUses).has(className ?? "")));
  if (getsDictionary || has(uses.KEYWORD, `${callee} ${name}`)) return BY_KEYWORD;
  // A lambda, or a function that is handed on, may be called under any name.
  const isHandedOn =
    callee === "" || has(uses.VALUE) || reflectionHazard(code, callee) !== undefined || isSearched(code, className);
  const mayGetAnyKeyword = isHandedOn || isSpecial || has(uses.GETS_KWARGS);
  if (mayGetAnyKeyword && (has(uses.KEYWORD, name) || has(KEY, name) || code.ownUses.has(IN_STRING, name)))
    return BY_KEYWORD;
  const isInspectable = isHandedOn || callee === "__call__" || (isConstructor && has(uses.VALUE, className));
  if (isInspectable && has(uses.HABIT, uses.READS_SIGNATURES))
    return "its function is handed on, and its signature may be read";
  return unparsedHazard(code, name);
}
