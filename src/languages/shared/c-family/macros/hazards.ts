// No preprocessor runs, so a name that a macro might read or spell, or whose meaning an `#if` decides, is left alone.
import type { Variable } from "../../../../analysis/variables.js";
import { oncePer } from "../../../../core/memo.js";
import { leavesWhere, nodesOf, type Code } from "../../../../transform/code.js";
import { IN_STRING } from "../../../../transform/name-index.js";
import {
  CALLED_BY_RUNTIME,
  isDeclaredTwice,
  MISREAD,
  reflectionHazard,
  USED_ELSEWHERE,
} from "../../../../transform/reasons.js";
import type { TreeNode } from "../../../../tree/tree.js";
import { expansionAround, expansionOfFile, isOutsideBranch, mayBePastedAnywhere } from "./expansion.js";
import * as uses from "./uses.js";

const CALLED_BY_NAME =
  /^(?:w?main|w?WinMain|DllMain|_start|yy(?:error|lex|wrap)|[cm]alloc|realloc|free|(?:Java|JNI|PyInit|luaopen|Init|R_init|__wrap)_\w+|LLVMFuzzer\w+|\w+_(?:IRQ)?Handler)$/;
const IN_MACRO = "a macro has its name";
const PASTED = "a macro may paste its name together";
const UNDER_IF = "an #if or a macro decides what its name means";
const UNPARSED = "text that is not parsed has its name";

const typeNames = leavesWhere(
  ({ type, index }, { variables }) => type === "type_identifier" && !variables.byLeaf.has(index),
);
const quotedLists = nodesOf("argument_list parenthesized_expression", ({ index, parent }, { allUses, tree }) => {
  const called = tree.node(index - 1);
  if (parent?.index !== index - 2 || !/^(?:call_expression|macro_statement)$/.test(parent.type)) return false;
  if (allUses.has(uses.MACRO, called.text)) return uses.quotingMacros(allUses).has(called.text);
  // `each(item, list) { }` can only be a macro.
  const isStatement =
    parent.type === "macro_statement" ||
    (parent.index === (parent.parent?.index ?? 0) + 1 && parent.parent?.type === "macro_statement");
  return isStatement || uses.isUnknownMacro(allUses, called.text);
});

function quotingHazard(code: Code, mentions: readonly TreeNode[]): string | undefined {
  const isQuoted = mentions.some((mention) => quotedLists(code).around(mention));
  return isQuoted ? "a macro takes it, and may use its spelling" : undefined;
}

export function variableHazard(code: Code, variable: Variable): string | undefined {
  const { name, scope, declaration, mentions } = variable;
  const unit = expansionAround(code, code.tree.node(declaration));
  if (isDeclaredTwice(code, scope, name)) return "it is declared twice, as under #if and #else";
  if (typeNames(code, name).hasIn(code.tree.node(scope))) return MISREAD;
  if (unit.doubtful.has(name)) return UNDER_IF;
  if (unit.unparsed.has(name) || code.ownUses.has(uses.IN_ASSEMBLY, name)) return UNPARSED;
  if (unit.includesFile) return "its function includes a file";
  if (unit.isInMacro(name)) return IN_MACRO;
  if (unit.mayBePasted(name)) return PASTED;
  if (mentions.length === 1 && unit.hasUnknownMacro) return "only a macro that was not given can be using it";
  return quotingHazard(code, code.mentionsOf(variable));
}

/** The files that it includes, other than headers. */
const includedCode = oncePer((code: Code) => {
  const files = uses.preprocessed(code).includes.flatMap(({ text }) => (uses.isHeader(text) ? [] : text));
  return { hasAny: files.length > 0, isGiven: files.every((file) => code.allUses.has(uses.FILE, file)) };
});

function outsideHazard(code: Code, name: string, isStatic: boolean): string | undefined {
  const isIncluded = code.elsewhere(uses.INCLUDED, code.file?.path.split("/").at(-1) ?? "");
  const isVisible = !isStatic || isIncluded || includedCode(code).hasAny || uses.isHeader(code.file?.path ?? "");
  if (code.elsewhere(isVisible ? uses.EXTERNAL : uses.IN_HEADER, name)) return USED_ELSEWHERE;
  if (!includedCode(code).isGiven) return "its file includes code that was not given";
  if (!isStatic && uses.hasWeakSymbols(code)) return "another file may replace it, if it is weak";
  return isVisible && code.file && mayBePastedAnywhere(code, name) ? PASTED : undefined;
}

/** `defined` has the name in each of the function's definitions. */
export function functionHazard(
  code: Code,
  defined: readonly TreeNode[],
  mentions: readonly TreeNode[],
  isStatic: boolean,
): string | undefined {
  const [nameNode] = defined;
  const [name, file] = [nameNode.text, expansionOfFile(code)];
  return (
    (!isStatic && CALLED_BY_NAME.test(name) ? CALLED_BY_RUNTIME : undefined) ??
    (defined.some((own) => expansionAround(code, own).readsOwnName) ? "it reads its own name" : undefined) ??
    (isStatic && !code.ownUses.has(IN_STRING, name) ? undefined : reflectionHazard(code, name)) ??
    (file.isInMacro(name) || code.ownUses.has(uses.IN_MACRO, name) ? IN_MACRO : undefined) ??
    (file.mayBePasted(name) ? PASTED : undefined) ??
    (file.doubtful.has(name) || isOutsideBranch(code, nameNode, mentions) ? UNDER_IF : undefined) ??
    (file.unparsed.has(name) || code.anywhere(uses.IN_ASSEMBLY, name) ? UNPARSED : undefined) ??
    (typeNames(code, name).nodes.length > 0 ? MISREAD : undefined) ??
    (uses.isUnknownMacro(code.allUses, name) && !nameNode.parent?.parent?.child("type") ? IN_MACRO : undefined) ??
    quotingHazard(code, mentions) ??
    outsideHazard(code, name, isStatic)
  );
}

export const isTaken = (code: Code, name: string): boolean =>
  [uses.MACRO, uses.IN_MACRO].some((role) => code.elsewhere(role, name));
