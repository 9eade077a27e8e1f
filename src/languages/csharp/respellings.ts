// The grammar knows an `#if` in most places, but not around a `case`, nor where its branches split a declaration.
import type { Respelling } from "../../parsers/tree-sitter/grammar.js";
import { FIRST_TURN, parseBranches, select, type Turn } from "../shared/c-family/respelling/branches.js";
import { findConditionals, type Conditional } from "../shared/c-family/respelling/conditionals.js";
import { errorTest } from "../shared/c-family/respelling/error-test.js";
import { C_SHARP_LEXICON, LexedText } from "../shared/c-family/respelling/lexer.js";
import { csharpHeads } from "../shared/typed-heads.js";

export const respell: Respelling = async (tree, { problems, reparse }) => {
  if (!/^[ \t]*#[ \t]*if\b/m.test(tree.text)) return undefined;
  const source = new LexedText(tree, C_SHARP_LEXICON);
  const { lexemes } = source;
  const conditionals = findConditionals(lexemes, () => false);

  const hiding = (conditionals: readonly Conditional[]) => async (turn: Turn) => {
    const { edits } = select(source, conditionals, turn);
    return { edits, result: await reparse(edits) };
  };
  // Those that the grammar has read keep its nodes, unless errors remain that way.
  const hasError = errorTest({ tree, problems });
  const isSuspect = ({ directives, isBalanced }: Conditional): boolean => {
    const last = directives[directives.length - 1];
    return (
      !isBalanced ||
      hasError(lexemes[Math.max(directives[0] - 1, 0)].start, (lexemes.at(last + 1) ?? lexemes[last]).end)
    );
  };
  let hidden = conditionals.filter(isSuspect);
  const splitting = conditionals.filter((conditional) => conditional.splits || isSuspect(conditional));
  let first = await hiding(hidden)(FIRST_TURN);
  if (first.result.problems.length > 0 && hidden.length < splitting.length) {
    const all = await hiding(splitting)(FIRST_TURN);
    if (all.result.problems.length < first.result.problems.length) [hidden, first] = [splitting, all];
  }
  return parseBranches(first, source, hidden, csharpHeads, hiding(hidden), reparse);
};
