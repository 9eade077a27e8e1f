// No preprocessor runs, so a name that a macro might read or spell, or whose meaning an `#if` decides, is left alone.
import type { Variable } from "../../analysis/variables.js";
import { firstWhere } from "../../core/first-where.js";
import { leavesWhere, nodesOf, type Code, type NamedFunction, type RenamingRules } from "../../transform/code.js";
import { spanOf } from "../../transform/edits.js";
import { groupBy, memoized, oncePer } from "../../core/memo.js";
import { ANY_WORD, IN_STRING, type NameIndex } from "../../transform/name-index.js";
import { reflectionHazard, USED_ELSEWHERE } from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { part } from "../shared/nodes.js";
import { isMemberAt, isWord, type Token } from "./preprocessor.js";
import * as uses from "./uses.js";

const CALLED_BY_NAME =
  /^(?:w?main|w?WinMain|DllMain|_start|yy(?:error|lex|wrap)|[cm]alloc|realloc|free|(?:Java|JNI|PyInit|luaopen|Init|R_init|__wrap)_\w+|LLVMFuzzer\w+|\w+_(?:IRQ)?Handler)$/;
const OWN_NAME = ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"];
const IN_MACRO = "a macro has its name";
const PASTED = "a macro may paste its name together";
const UNDER_IF = "an #if decides what its name means";
const UNPARSED = "text that is not parsed has its name";
/** A function whose macros have more words counts as using all macros. The limit keeps the time linear. */
const MOST_EXPANDED = 2000;
const LONGEST_PASTED = 100;

const definitions = nodesOf("function_definition");
const typeNames = leavesWhere(({ type }) => type === "type_identifier");
const quotingCalls = nodesOf("call_expression", (call, { allUses }) => {
  const called = part(call, "function");
  return called.isLeaf && (uses.quotingMacros(allUses).has(called.text) || uses.isUnknownMacro(allUses, called.text));
});

function tokensIn(tokens: readonly Token[], node: TreeNode): readonly Token[] {
  const { from, to } = spanOf(node);
  return tokens.slice(
    firstWhere(tokens, ({ at }) => at >= from),
    firstWhere(tokens, ({ at }) => at >= to),
  );
}

/** The words that are no name in the tree: those of a pragma, and of text that was blanked to make the file parse. */
const unparsedWords = oncePer((code: Code) => {
  const names = code.nodes("identifier", "field_identifier", "statement_identifier", "type_identifier");
  const parsed = new Set(names.map(({ index }) => code.tree.start[index]));
  const { tokens } = uses.preprocessed(code);
  return tokens.filter((token, at) => isWord(token) && !parsed.has(token.at) && !isMemberAt(tokens, at));
});

/** The names whose declarations may be missing, or be none, where some of their uses are compiled. */
const doubtful = oncePer((code: Code) => {
  const { tree, variables, allUses } = code;
  const isDoubtful = (variable: Variable): boolean => {
    if (isOutsideBranch(code, code.tree.node(variable.declaration), code.mentionsOf(variable))) return true;
    // A macro that needs no semicolon turns the assignment on the next line into a declaration.
    const before = tree.node(
      variable.declaration - (tree.typeOf(variable.declaration - 1) === "init_declarator" ? 2 : 1),
    );
    const isMacro =
      before.type === "type_identifier" &&
      (allUses.has(uses.MACRO, before.text) || uses.isUnknownMacro(allUses, before.text));
    return isMacro && code.text.slice(tree.end[before.index], tree.start[variable.declaration]).includes("\n");
  };
  return variables.all.filter((variable) => variable.scope > 0 && isDoubtful(variable));
});

function isOutsideBranch(code: Code, declaration: TreeNode, mentions: readonly TreeNode[]): boolean {
  const { from, to } = uses.preprocessed(code).branchAt(spanOf(declaration).from);
  return mentions.some((mention) => spanOf(mention).from < from || spanOf(mention).to > to);
}

/** The outermost function around a node, or for a snippet of statements the root. */
function unitAround(code: Code, node: TreeNode): number {
  return outermost(code).around(node)?.index ?? 0;
}

const outermost = nodesOf("function_definition", (node, code) => !definitions(code).around(node));
const doubtfulByUnit = oncePer((code: Code) =>
  groupBy(doubtful(code), (own) => unitAround(code, code.tree.node(own.declaration))),
);
const pastingMacros = oncePer((index: NameIndex) => index.names(uses.PASTES));

/** What the preprocessor may do in one function, or with the index 0 in the whole file. */
const unitsOf = oncePer((code: Code) =>
  memoized((index: number) => {
    const [node, all] = [code.tree.node(index), code.allUses];
    const { tokens, includes } = uses.preprocessed(code);
    const own = tokensIn(tokens, node);
    const words = new Set(own.filter(isWord).map(({ text }) => text));
    const macros = [...words].filter((word) => all.has(uses.MACRO, word));
    const most = index === 0 ? Infinity : macros.length + MOST_EXPANDED;
    const expanded = all.reached(uses.MACRO, macros, most);
    const isPartial = expanded.size > most;
    const pastes = isPartial ? pastingMacros(all).length > 0 : [...expanded].some((word) => all.has(uses.PASTES, word));
    const isPiece = (word: string): boolean =>
      words.has(word) || (isPartial ? isPieceAnywhere(all, word) : expanded.has(word));
    return {
      isInMacro: (name: string) =>
        all.has(uses.MACRO, name) || (all.has(uses.IN_MACRO, name) && (isPartial || expanded.has(name))),
      mayBePasted: (name: string) => pastes && isMadeOf(name, isPiece),
      readsOwnName: OWN_NAME.some((word) => words.has(word) || expanded.has(word)),
      hasUnknownMacro: own.some(({ text }, at) => own[at + 1]?.text === "(" && uses.isUnknownMacro(all, text)),
      includes: tokensIn(includes, node).map(({ text }) => text),
      unparsed: new Set(tokensIn(unparsedWords(code), node).map(({ text }) => text)),
      doubtful: new Set((index === 0 ? doubtful(code) : doubtfulByUnit(code).get(index))?.map(({ name }) => name)),
    };
  }),
);

const isPieceAnywhere = (index: NameIndex, word: string): boolean =>
  index.has(uses.EXTERNAL, word) || index.has(ANY_WORD, word);

/** Whether a name is two pieces or more in a row. Digits may come from `__LINE__`. */
function isMadeOf(name: string, isPiece: (word: string) => boolean): boolean {
  if (name.length > LONGEST_PASTED) return true;
  const ends = [0];
  for (let end = 1; end <= name.length; end++) {
    const fits = (piece: string): boolean => piece !== name && (isPiece(piece) || /^\d+$/.test(piece));
    if (ends.some((start) => fits(name.slice(start, end)))) ends.push(end);
  }
  return ends.at(-1) === name.length;
}

const namesakesOf = oncePer(({ variables }: Code) => groupBy(variables.all, ({ scope, name }) => `${scope} ${name}`));

function quotingHazard(code: Code, mentions: readonly TreeNode[]): string | undefined {
  const isQuoted = mentions.some((mention) => {
    const call = quotingCalls(code).around(mention);
    // A function whose own name looks like a macro's is no argument of itself.
    return call?.index === mention.index - 1 ? quotingCalls(code).around(call) : call;
  });
  return isQuoted ? "a macro takes it, and may use its spelling" : undefined;
}

function variableHazard(code: Code, variable: Variable): string | undefined {
  const { name, scope, declaration, mentions } = variable;
  const unit = unitsOf(code)(unitAround(code, code.tree.node(declaration)));
  if (namesakesOf(code).get(`${scope} ${name}`)?.length !== 1) return "it is declared twice, as under #if and #else";
  if (typeNames(code, name).hasIn(code.tree.node(scope))) return "it may be what is parsed as a type of its name";
  if (unit.doubtful.has(name)) return UNDER_IF;
  if (unit.unparsed.has(name) || code.ownUses.has(uses.IN_ASSEMBLY, name)) return UNPARSED;
  if (unit.includes.length > 0) return "its function includes a file";
  if (unit.isInMacro(name)) return IN_MACRO;
  if (unit.mayBePasted(name)) return PASTED;
  if (mentions.length === 1 && unit.hasUnknownMacro) return "only a macro that was not given can be using it";
  return quotingHazard(code, code.mentionsOf(variable));
}

/** The files that it includes, other than headers. */
const includedCode = oncePer((code: Code) => {
  const files = uses.preprocessed(code).includes.flatMap(({ text }) => (text.endsWith(".h") ? [] : text));
  return { hasAny: files.length > 0, isGiven: files.every((file) => code.allUses.has(uses.FILE, file)) };
});

function outsideHazard(code: Code, name: string, isStatic: boolean): string | undefined {
  const isIncluded = code.elsewhere(uses.INCLUDED, code.file?.path.split("/").at(-1) ?? "");
  const isVisible = !isStatic || isIncluded || includedCode(code).hasAny || !!code.file?.path.endsWith(".h");
  if (code.elsewhere(isVisible ? uses.EXTERNAL : uses.IN_HEADER, name)) return USED_ELSEWHERE;
  if (!includedCode(code).isGiven) return "its file includes code that was not given";
  if (!isStatic && uses.hasWeakSymbols(code)) return "another file may replace it, if it is weak";
  const isPastedElsewhere =
    isVisible &&
    code.file &&
    pastingMacros(code.allUses).length > 0 &&
    isMadeOf(name, (word) => code.allUses.has(uses.EXTERNAL, word));
  return isPastedElsewhere ? PASTED : undefined;
}

function findFunctions(code: Code): NamedFunction[] {
  const file = unitsOf(code)(0);
  const byName = groupBy(code.functions, ({ name }) => name);
  const defined = groupBy(
    code.functions.filter(({ body }) => body),
    ({ name }) => name,
  );
  return [...defined].map(([name, namesakes]) => {
    const [{ nameNode }] = namesakes;
    const isVariable = ({ index }: TreeNode): boolean => code.variables.byLeaf.has(index);
    const mentions = code.spelled(name).filter((leaf) => leaf.type === "identifier" && !isVariable(leaf));
    const isStatic = !!byName.get(name)?.some(({ modifiers }) => modifiers.includes("static"));
    const readsName = namesakes.some((own) => unitsOf(code)(unitAround(code, own.nameNode)).readsOwnName);
    const hazard =
      (!isStatic && CALLED_BY_NAME.test(name) ? "the runtime calls it by its name" : undefined) ??
      (readsName ? "it reads its own name" : undefined) ??
      (isStatic && !code.ownUses.has(IN_STRING, name) ? undefined : reflectionHazard(code, name)) ??
      (file.isInMacro(name) || code.ownUses.has(uses.IN_MACRO, name) ? IN_MACRO : undefined) ??
      (file.mayBePasted(name) ? PASTED : undefined) ??
      (file.doubtful.has(name) || isOutsideBranch(code, nameNode, mentions) ? UNDER_IF : undefined) ??
      (file.unparsed.has(name) || code.anywhere(uses.IN_ASSEMBLY, name) ? UNPARSED : undefined) ??
      (typeNames(code, name).nodes.length > 0 ? "it may be what is parsed as a type of its name" : undefined) ??
      (uses.isUnknownMacro(code.allUses, name) && !nameNode.parent?.parent?.child("type") ? IN_MACRO : undefined) ??
      quotingHazard(code, mentions) ??
      outsideHazard(code, name, isStatic);
    return { name: nameNode, mentions, isPrivate: isStatic, hazard };
  });
}

export default {
  // Mostly macros of the standard headers and of compilers, and functions that a random name could spell.
  reserved: `_ true false NULL errno stdin stdout stderr unix linux bool asm typeof main assert EOF I complex
    remove rename`,
  recordUses: uses.recordUses,
  usedFrom: ["cpp"],
  isTaken: (code, name) => [uses.MACRO, uses.IN_MACRO].some((role) => code.elsewhere(role, name)),
  variableHazard,
  findFunctions,
  functionReturning: (name) => `int f() { return ${name}; }`,
} satisfies RenamingRules;
