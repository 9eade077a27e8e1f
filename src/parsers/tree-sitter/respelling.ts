// Every grammar rejects some valid code. A text with errors is parsed again after its language has respelled such code,
// and the better tree is taken for the text as written. A text without errors is parsed once.
import type { Tree } from "../../tree/tree.js";
import type { ParseResult } from "../parser.js";
import { EditedText, type Edit } from "./edits.js";
import type { Exhausted, FlatTree, ParseOutcome, Respelling, TreeSitterGrammar } from "./grammar.js";
import { problemAt, problemNodes } from "./problems.js";

export type ReadFunction = (text: string, milliseconds: number) => Promise<ParseOutcome>;
export type ParseFunction = (text: string, milliseconds: number) => Promise<ParseResult | Exhausted>;

/** How often a text is respelled, if each time brings a better tree that shows more to respell. */
const MOST_ROUNDS = 3;

class RanOut extends Error {
  constructor(readonly what: Exhausted) {
    super(what);
  }
}

/** All the parses of one text share the time limit. */
export function withRespelling(read: ReadFunction, { respell, findInvalid }: TreeSitterGrammar): ParseFunction {
  const rules = [respell ?? []].flat();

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
    let best = resultOf(first);
    if (best.problems.length === 0) return best;

    async function readAgain(respelled: string): Promise<FlatTree> {
      const left = deadline - performance.now();
      const flat = left > 0 ? await read(respelled, left) : "time";
      if (typeof flat === "string") throw new RanOut(flat);
      return flat;
    }
    async function reparse(edits: readonly Edit[]): Promise<ParseResult> {
      const edited = new EditedText(text, edits);
      return resultOf(await readAgain(edited.text), edited);
    }

    // The tree of the best spelling so far, over that spelling.
    let spelled = first.tree;
    async function improve(rule: Respelling): Promise<boolean> {
      const respelled = rule(spelled, { problems: best.problems, reparse });
      if (typeof respelled !== "string") {
        const result = await respelled;
        if (result && isBetter(result, best)) best = result;
        return false;
      }
      if (respelled === spelled.text) return false;
      const flat = await readAgain(respelled);
      const result = resultOf(flat, new EditedText(text, blankedWords(text, flat.tree), respelled));
      if (damage(result) >= damage(best)) return false;
      [best, spelled] = [result, flat.tree];
      return true;
    }

    try {
      for (let round = 0, hasGained = true; hasGained && round < MOST_ROUNDS; round++) {
        hasGained = false;
        for (const rule of rules) if (best.problems.length > 0 && (await improve(rule))) hasGained = true;
      }
    } catch (error) {
      if (!(error instanceof RanOut)) throw error;
      // Otherwise the tree would depend on the machine's speed.
      if (error.what === "time") return "time";
    }
    return best;
  };
}

/** For rules that apply only to what cannot be right as it is, so either measure will do. */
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

/** What a respelling turned into spaces comes back as leaves. A keyword or sign is its own type, as in the grammar. */
function blankedWords(written: string, { text, names }: Tree): Edit[] {
  const isBlanked = (at: number): boolean => text[at] === " " && written[at] > " ";
  const edits: Edit[] = [];
  for (let start = 0; start < written.length; start++) {
    if (!isBlanked(start)) continue;
    let end = start + 1;
    while (isBlanked(end)) end++;
    const word = written.slice(start, end);
    const type = names.types.names.slice(0, names.declaredTypes).includes(word) ? word : "token";
    edits.push({ start, end, nodes: [{ type, parent: -1, start, end }] });
    start = end;
  }
  return edits;
}
