// Every grammar rejects some valid code. A text with errors is parsed again after its language has respelled such code,
// and the better tree is taken for the text as written. A text without errors is parsed once.
import type { ParseResult } from "../parser.js";
import { EditedText, type Edit } from "./edits.js";
import type { Exhausted, FlatTree, ParseOutcome, TreeSitterGrammar } from "./grammar.js";
import { problemAt, problemNodes } from "./problems.js";

export type ReadFunction = (text: string, milliseconds: number) => Promise<ParseOutcome>;
export type ParseFunction = (text: string, milliseconds: number) => Promise<ParseResult | Exhausted>;

class RanOut extends Error {
  constructor(readonly what: Exhausted) {
    super(what);
  }
}

/** All the parses of one text share the time limit. */
export function withRespelling(read: ReadFunction, { respell, findInvalid }: TreeSitterGrammar): ParseFunction {
  function resultOf(flat: FlatTree, edited?: EditedText): ParseResult {
    const restored = edited?.restore(flat.tree);
    const tree = restored?.tree ?? flat.tree;
    const errors = problemNodes(flat).map((node) => problemAt(tree, restored ? restored.indexOf[node] : node));
    const problems = errors.concat(restored?.problems ?? [], findInvalid?.(tree) ?? []);
    return { tree, problems: problems.sort((one, other) => one.node - other.node) };
  }

  return async (text, milliseconds) => {
    const deadline = performance.now() + milliseconds;
    const first = await read(text, milliseconds);
    if (typeof first === "string") return first;
    const written = resultOf(first);
    if (written.problems.length === 0 || !respell) return written;

    // A respelling may come back to its first edits, with other nodes to put back.
    let firstRetry: FlatTree | undefined;
    async function reparse(edits: readonly Edit[]): Promise<ParseResult> {
      if (edits.length === 0) return written;
      const edited = new EditedText(text, edits);
      if (firstRetry?.tree.text === edited.text) return resultOf(firstRetry, edited);
      const left = deadline - performance.now();
      const flat = left > 0 ? await read(edited.text, left) : "time";
      if (typeof flat === "string") throw new RanOut(flat);
      firstRetry ??= flat;
      return resultOf(flat, edited);
    }
    try {
      const result = await respell(written.tree, { problems: written.problems, reparse });
      return result && isBetter(result, written) ? result : written;
    } catch (error) {
      if (!(error instanceof RanOut)) throw error;
      // Falling back would make the tree depend on the machine's speed.
      return error.what === "time" ? "time" : written;
    }
  };
}

/** Either measure will do: one error that is left may be long, and may have hidden others. */
export function isBetter(one: ParseResult, other: ParseResult): boolean {
  return one.problems.length < other.problems.length || damage(one) < damage(other);
}

/** The problems, and the characters in them. One error that swallows a file is worse than many small ones. */
export function damage({ tree, problems }: ParseResult): number {
  let sum = problems.length;
  let covered = 0;
  for (const { node } of problems) {
    sum += Math.max(tree.end[node] - Math.max(tree.start[node], covered), 0);
    covered = Math.max(covered, tree.end[node]);
  }
  return sum;
}
