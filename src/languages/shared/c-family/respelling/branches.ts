import type { ParseResult } from "../../../../parsers/parser.js";
import type { Edit, RestoredNode } from "../../../../parsers/tree-sitter/edits.js";
import type { Retry } from "../../../../parsers/tree-sitter/grammar.js";
import { isNeverTaken, type Conditional } from "./conditionals.js";
import type { ErrorTest } from "./error-test.js";
import { BRANCH, DIRECTIVE, type Lexeme, type LexedText } from "./lexer.js";

/** Each costs a parse of the file. Branches past these stay plain tokens. */
const MOST_TURNS = 8;

/** What the grammar reads when one branch of each conditional is taken. */
export interface BranchChoice {
  readonly lexemes: readonly Lexeme[];
  readonly edits: readonly Edit[];
}

/** In turn 0 each conditional has its chosen branch, and in each later turn one of the others. */
export function select(source: LexedText, conditionals: readonly Conditional[], turn: number): BranchChoice {
  const { lexemes } = source;
  const byStart = new Map(conditionals.map((conditional) => [conditional.directives[0], conditional]));
  // From a directive that is reached, to the last token that is hidden with it.
  const hidden = new Map<number, { last: number; startsNext: boolean }>();
  const kept: Lexeme[] = [];
  const edits: Edit[] = [];
  for (let at = 0; at < lexemes.length; at++) {
    const conditional = byStart.get(at);
    if (conditional) {
      const { directives, isSequence } = conditional;
      const taken = branchInTurn(conditional, turn);
      const startsNext = taken >= 0 && conditional.startsItem && isOnePiece(lexemes, directives, taken);
      for (const [branch, directive] of directives.entries()) {
        const isKept = isSequence || branch === taken || branch === directives.length - 1;
        hidden.set(directive, {
          last: isKept ? directive : directives[branch + 1] - 1,
          startsNext: startsNext && branch <= taken,
        });
      }
    }
    const { last, startsNext } = hidden.get(at) ?? {};
    if (last === undefined) {
      kept.push(lexemes[at]);
      continue;
    }
    edits.push(source.hide(DIRECTIVE, lexemes[at], lexemes[at], { startsNext }));
    if (last > at) edits.push(source.hide(BRANCH, lexemes[at + 1], lexemes[last], { startsNext }));
    at = last;
  }
  return { lexemes: kept, edits };
}

function otherBranches({ directives, chosen, isSequence }: Conditional): number[] {
  const isOther = (branch: number): boolean => branch !== chosen && directives[branch + 1] > directives[branch] + 1;
  return isSequence ? [] : [...directives.keys()].filter(isOther);
}

function branchInTurn(conditional: Conditional, turn: number): number {
  return turn === 0 ? conditional.chosen : (otherBranches(conditional).at(turn - 1) ?? conditional.chosen);
}

/** Whether nothing ends within a branch, so that its `#if` belongs to what the branch starts. */
function isOnePiece(lexemes: readonly Lexeme[], directives: readonly number[], branch: number): boolean {
  for (let at = directives[branch] + 1; at < directives[branch + 1]; at++) {
    if (lexemes[at].text === ";" || lexemes[at].text === "}" || lexemes[at].kind === "directive") return false;
  }
  return true;
}

/** A branch that has an error is prose if it is under `#if 0`, or has nothing that ends a statement. */
export function hideProse(source: LexedText, conditionals: readonly Conditional[], hasError: ErrorTest): Edit[] {
  const { lexemes } = source;
  return conditionals.flatMap(({ directives, splits, startsItem, isBalanced }) =>
    directives
      .slice(0, !splits || (startsItem && isBalanced && directives.length === 2) ? -1 : 0)
      .flatMap((directive, branch) => {
        const [first, last] = [lexemes[directive + 1], lexemes[directives[branch + 1] - 1]];
        const isProse = isNeverTaken(lexemes[directive]) || isOnePiece(lexemes, directives, branch);
        return isProse && first.start < last.end && hasError(first.start, last.end)
          ? source.hide(BRANCH, first, last)
          : [];
      }),
  );
}

export interface BranchParse {
  readonly edits: readonly Edit[];
  readonly result: ParseResult;
}

/** Gives the branches that turn 0 has hidden the nodes that they have when it is their turn. */
export async function parseBranches(
  { edits, result: first }: BranchParse,
  conditionals: readonly Conditional[],
  parseTurn: (turn: number) => Promise<BranchParse>,
  reparse: Retry["reparse"],
): Promise<ParseResult> {
  const turns = conditionals.reduce((most, conditional) => Math.max(most, otherBranches(conditional).length), 0);
  const parsed = new Map<Edit, Edit>();
  let waiting = edits.filter(isBranch).sort((one, other) => one.start - other.start);
  for (let turn = 1; turn <= Math.min(turns, MOST_TURNS) && waiting.length > 0; turn++) {
    const { edits: made, result } = await parseTurn(turn);
    const stillHidden = new Set(made.filter(isBranch).map(({ start }) => start));
    const shown = waiting.filter(({ start }) => !stillHidden.has(start));
    for (const [at, nodes] of nodesWithin(shown, result).entries()) {
      if (nodes)
        parsed.set(shown[at], { start: shown[at].start, end: shown[at].end, startsNext: shown[at].startsNext, nodes });
    }
    waiting = waiting.filter(({ start }) => stillHidden.has(start));
  }
  return parsed.size === 0 ? first : reparse(edits.map((edit) => parsed.get(edit) ?? edit));
}

const isBranch = (edit: Edit): boolean => "type" in edit && edit.type === BRANCH;

/** For each branch, the nodes that lie wholly in it. None if it has errors and no function: it may be prose. */
function nodesWithin(branches: readonly Edit[], { tree, problems }: ParseResult): (RestoredNode[] | undefined)[] {
  const { start, end, parent, nodeCount, names } = tree;
  const descriptions = new Map(problems.map(({ node, description }) => [node, description]));
  let node = 1;
  return branches.map((branch) => {
    const nodes: RestoredNode[] = [{ type: BRANCH, parent: -1, start: branch.start, end: branch.end }];
    const copies = new Map<number, number>();
    let isSound = true;
    for (; node < nodeCount && start[node] < branch.end; node++) {
      const above = copies.get(parent[node]);
      const isWithin = start[node] >= branch.start && end[node] <= branch.end && start[node] < end[node];
      if (descriptions.has(node) && end[node] > branch.start) isSound = false;
      if (above === undefined && !isWithin) continue;
      const type = tree.typeOf(node);
      const field = above === undefined ? "" : names.fields.names[tree.field[node]];
      const problem = descriptions.get(node);
      copies.set(
        node,
        nodes.push({ type, field, parent: above ?? 0, start: start[node], end: end[node], problem }) - 1,
      );
    }
    const isCode = isSound || nodes.some(({ field }) => field === "parameters");
    return isCode && nodes.length > 1 ? nodes : undefined;
  });
}
