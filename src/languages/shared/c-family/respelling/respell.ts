// No preprocessor runs, since that takes a build. Macros and conditionals are hidden from the grammar where it would
// stumble on them, and come back in its tree as nodes of their own. The rules look at tokens, so a function gets the
// same tree whatever errors its neighbours have. Only where that leaves an error do bolder rules apply.
import type { Edit } from "../../../../parsers/tree-sitter/edits.js";
import type { Respelling } from "../../../../parsers/tree-sitter/grammar.js";
import { isBetter } from "../../../../parsers/tree-sitter/respelling.js";
import { cHeads } from "../../typed-heads.js";
import type { CDialect } from "../signature.js";
import { FIRST_TURN, hideProse, parseBranches, select, type BranchParse, type Turn } from "./branches.js";
import { findConditionals } from "./conditionals.js";
import { errorTest } from "./error-test.js";
import { respellAtErrors, respellStrings } from "./expressions.js";
import { focusOn } from "./focus.js";
import { respellItems } from "./items.js";
import { C_LEXICON, LexedText } from "./lexer.js";
import { PairedTokens } from "./paired-tokens.js";
import { macroLikeness } from "./words.js";

const ROUNDS_AT_ERRORS = 2;

/** `respellMore` has the language's own rules. */
export function respellMacros(dialect: CDialect, respellMore?: (tokens: PairedTokens) => void): Respelling {
  return async (tree, { reparse }) => {
    const source = new LexedText(tree, C_LEXICON);
    const directives = source.lexemes.filter(({ kind }) => kind === "directive");
    const defined = new Set(directives.flatMap(({ text }) => /^#\s*define\s+(\w+)/.exec(text)?.[1] ?? []));
    const conditionals = findConditionals(source.lexemes, (word) => macroLikeness(word, defined) > 0);
    const splitting = conditionals.filter(({ splits }) => splits);

    /** Those of the conditionals that a turn reads otherwise than the first. */
    const spansOf = ({ taken }: Turn): { start: number; end: number }[] =>
      splitting
        .filter((conditional) => taken.get(conditional) !== conditional.chosen)
        .map(({ directives }) => ({
          start: source.lexemes[directives[0]].start,
          end: source.lexemes[directives[directives.length - 1]].end,
        }))
        .sort((one, other) => one.start - other.start);

    async function parseTurn(turn: Turn): Promise<BranchParse> {
      const all = select(source, splitting, turn);
      const selection = turn === FIRST_TURN ? all : focusOn(all, spansOf(turn));
      const tokens = new PairedTokens(source, selection.lexemes, dialect, defined);
      respellItems(tokens);
      respellStrings(tokens);
      respellMore?.(tokens);
      const attempt = async (edits: Edit[]): Promise<BranchParse> => ({ edits, result: await reparse(edits) });
      const plain = [...selection.edits, ...tokens.edits];
      let best = await attempt(plain);
      for (let round = 0; round < ROUNDS_AT_ERRORS && best.result.problems.length > 0; round++) {
        const hasError = errorTest(best.result);
        const count = tokens.edits.length;
        respellAtErrors(tokens, hasError);
        const added = [...tokens.edits.slice(count), ...(round === 0 ? hideProse(source, conditionals, hasError) : [])];
        const next = added.length > 0 ? await attempt([...best.edits, ...added]) : best;
        if (!isBetter(next.result, best.result)) break;
        best = next;
      }
      return withoutNeedless(best, plain, attempt);
    }
    return parseBranches(await parseTurn(FIRST_TURN), source, splitting, cHeads, parseTurn, reparse);
  };
}

/**
 * An error that remains has mostly caused others further on, and the bolder edits at those would change sound
 * functions. So they are taken back, except where the text then has an error. `best` starts with the `plain` edits.
 */
async function withoutNeedless(
  best: BranchParse,
  plain: readonly Edit[],
  attempt: (edits: Edit[]) => Promise<BranchParse>,
): Promise<BranchParse> {
  const bolder = best.edits.slice(plain.length);
  if (best.result.problems.length === 0 || bolder.length === 0) return best;
  const needed = new Set<Edit>();
  let latest = best;
  for (let round = 0; round < ROUNDS_AT_ERRORS; round++) {
    const hasError = errorTest(latest.result);
    for (const edit of bolder) if (hasError(edit.start, edit.end)) needed.add(edit);
    if (needed.size === bolder.length) break;
    latest = await attempt([...plain, ...bolder.filter((edit) => needed.has(edit))]);
    if (!isBetter(best.result, latest.result)) return latest;
  }
  return best;
}
