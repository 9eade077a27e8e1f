// What the preprocessor might do to the names in a function or a file, under any settings.
import type { Variable } from "../../../../analysis/variables.js";
import { firstWhere } from "../../../../core/first-where.js";
import { groupBy, memoized, oncePer } from "../../../../core/memo.js";
import { nodesOf, type Code } from "../../../../transform/code.js";
import { spanOf } from "../../../../transform/edits.js";
import { ANY_WORD, type NameIndex } from "../../../../transform/name-index.js";
import type { TreeNode } from "../../../../tree/tree.js";
import { BRANCH, DIRECTIVE, MACRO, MACRO_ARGUMENT } from "../respelling/lexer.js";
import { isMemberAt, isWord, type Token } from "./preprocessor.js";
import * as uses from "./uses.js";

export interface Expansion {
  /** The name is a macro's, or is in the body of a macro that is used here. */
  readonly isInMacro: (name: string) => boolean;
  readonly mayBePasted: (name: string) => boolean;
  readonly readsOwnName: boolean;
  readonly hasUnknownMacro: boolean;
  readonly includesFile: boolean;
  readonly unparsed: ReadonlySet<string>;
  readonly doubtful: ReadonlySet<string>;
}

const OWN_NAME = ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"];
/** A function whose macros have more words counts as using all macros. The limit keeps the time linear. */
const MOST_EXPANDED = 2000;
const LONGEST_PASTED = 100;

const definitions = nodesOf("function_definition");

function tokensIn(tokens: readonly Token[], node: TreeNode): readonly Token[] {
  const { from, to } = spanOf(node);
  return tokens.slice(
    firstWhere(tokens, ({ at }) => at >= from),
    firstWhere(tokens, ({ at }) => at >= to),
  );
}

/** A branch may hold whole functions, whose insides are parsed. */
const hiddenText = nodesOf(`${DIRECTIVE} ${BRANCH} ${MACRO} ${MACRO_ARGUMENT} function_definition`);

/** The words that are no name in the tree: those of a pragma, and of text that was blanked to make the file parse. */
const unparsedWords = oncePer((code: Code) => {
  const names = code.nodes(
    "identifier",
    ...["field", "statement", "type", "namespace"].map((kind) => `${kind}_identifier`),
  );
  const isParsed = (name: TreeNode): boolean =>
    (hiddenText(code).around(name)?.type ?? "function_definition") === "function_definition";
  const parsed = new Set(names.filter(isParsed).map(({ index }) => code.tree.start[index]));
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

export function isOutsideBranch(code: Code, declaration: TreeNode, mentions: readonly TreeNode[]): boolean {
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

/** By the index of a function, or 0 for the whole file. */
const expansionsOf = oncePer((code: Code) =>
  memoized((index: number): Expansion => {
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
      includesFile: tokensIn(includes, node).length > 0,
      unparsed: new Set(tokensIn(unparsedWords(code), node).map(({ text }) => text)),
      doubtful: new Set((index === 0 ? doubtful(code) : doubtfulByUnit(code).get(index))?.map(({ name }) => name)),
    };
  }),
);

export const expansionOfFile = (code: Code): Expansion => expansionsOf(code)(0);
export const expansionAround = (code: Code, node: TreeNode): Expansion => expansionsOf(code)(unitAround(code, node));

/** Whether a macro in any given file might paste the name together. */
export function mayBePastedAnywhere({ allUses }: Code, name: string): boolean {
  return pastingMacros(allUses).length > 0 && isMadeOf(name, (word) => allUses.has(uses.EXTERNAL, word));
}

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
