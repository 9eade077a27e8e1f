import { countBelow } from "../../../../core/int-arrays.js";
import type { HeadRules } from "../../../../parsers/function-heads.js";
import type { ParseResult } from "../../../../parsers/parser.js";
import type { Edit, RestoredNode } from "../../../../parsers/tree-sitter/edits.js";
import { ERROR_TYPE, type Retry } from "../../../../parsers/tree-sitter/grammar.js";
import { isNeverTaken, type Conditional } from "./conditionals.js";
import type { ErrorTest } from "./error-test.js";
import { BRANCH, DIRECTIVE, type Lexeme, type LexedText } from "./lexer.js";

/** Each costs a parse of the file. Branches past these stay plain tokens. */
const MOST_TURNS = 32;
const UNREAD = `the functions in this branch are not parsed, since the file's #if branches would take over ${MOST_TURNS} more parses`;

/** What the grammar reads when one branch of each conditional is taken. */
export interface BranchChoice {
  readonly lexemes: readonly Lexeme[];
  readonly edits: readonly Edit[];
}

/** One parse of the file. */
export interface Turn {
  /** A conditional that is not here has its chosen branch. */
  readonly taken: ReadonlyMap<Conditional, number>;
  /** By its offset, the nodes of each branch that an earlier turn has read. */
  readonly parsed: ReadonlyMap<number, readonly RestoredNode[]>;
}

export const FIRST_TURN: Turn = { taken: new Map(), parsed: new Map() };

/** `from` and `to` are the positions of the directives around it. */
interface Branch {
  readonly conditional: Conditional;
  readonly branch: number;
  readonly from: number;
  readonly to: number;
}

export function select(source: LexedText, conditionals: readonly Conditional[], turn: Turn): BranchChoice {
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
      const taken = turn.taken.get(conditional) ?? conditional.chosen;
      const isPiece = (_: number, branch: number): boolean => branch > taken || isOnePiece(lexemes, directives, branch);
      const startsNext = conditional.startsItem && directives.every(isPiece);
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
  return { lexemes: kept, edits: edits.map((edit) => withParsedNodes(edit, turn.parsed)) };
}

/** Those that the first turn hides. */
function otherBranches(conditional: Conditional): Branch[] {
  const { directives, chosen, isSequence } = conditional;
  const branches = directives.slice(1).map((to, branch) => ({ conditional, branch, from: directives[branch], to }));
  return isSequence ? [] : branches.filter(({ branch, from, to }) => branch !== chosen && to > from + 1);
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

/** Gives the branches that the first turn has hidden the nodes that they have when they are taken. */
export async function parseBranches(
  { edits, result: first }: BranchParse,
  { lexemes, text }: LexedText,
  conditionals: readonly Conditional[],
  heads: HeadRules,
  parseTurn: (turn: Turn) => Promise<BranchParse>,
  reparse: Retry["reparse"],
): Promise<ParseResult> {
  const parsed = new Map<number, readonly RestoredNode[]>();
  let waiting = conditionals.flatMap(otherBranches).sort((one, other) => one.from - other.from);
  for (let count = 0; count < MOST_TURNS && waiting.length > 0; count++) {
    const starts = waiting.map(({ from }) => from);
    const waitingIn = (from: number, to: number): number => countBelow(starts, to) - countBelow(starts, from);
    const take = ({ directives, chosen }: Conditional): number => {
      const branch = directives.slice(1).findIndex((to, at) => waitingIn(directives[at], to) > 0);
      return branch < 0 ? chosen : branch;
    };
    const taken = new Map(conditionals.map((conditional) => [conditional, take(conditional)]));
    const { edits: made, result } = await parseTurn({ taken, parsed });
    const reached = new Set(made.map(({ start }) => start));
    // A branch is read after those within it, so that it has their nodes.
    const isRead = ({ conditional, branch, from, to }: Branch): boolean =>
      taken.get(conditional) === branch && reached.has(lexemes[from].start) && waitingIn(from, to) === 1;
    const read = waiting
      .filter(isRead)
      .map(({ from, to }) => ({ start: lexemes[from + 1].start, end: lexemes[to - 1].end }));
    for (const [at, nodes] of nodesWithin(read, result).entries()) if (nodes) parsed.set(read[at].start, nodes);
    waiting = waiting.filter((branch) => !isRead(branch));
  }
  const unread = new Set(waiting.map(({ from }) => lexemes[from + 1].start));
  const finish = (edit: Edit): Edit =>
    unread.has(edit.start) && holdsFunction(text.slice(edit.start, edit.end), heads)
      ? asError(edit)
      : withParsedNodes(edit, parsed);
  return parsed.size + unread.size === 0 ? first : reparse(edits.map(finish));
}

/** A head that the branch ends with is only another head of the function that follows. */
function holdsFunction(code: string, heads: HeadRules): boolean {
  const lastEnd = Math.max(code.lastIndexOf(";"), code.lastIndexOf("}"));
  return [...heads.find(code)].some(({ end }) => end < lastEnd);
}

/** The functions in an error are counted as damaged. Its problem is short, or the tree would lose to the file's first. */
function asError({ start, end, startsNext, nodes: [branch, first, ...rest] }: Edit): Edit {
  return { start, end, startsNext, nodes: [{ ...branch, type: ERROR_TYPE }, { ...first, problem: UNREAD }, ...rest] };
}

function withParsedNodes(edit: Edit, parsed: Turn["parsed"]): Edit {
  const { start, end, startsNext } = edit;
  const nodes = parsed.get(start);
  return nodes?.[0].end === end ? { start, end, startsNext, nodes } : edit;
}

/** For each branch, the nodes that lie wholly in it. None if it has errors and no function: it may be prose. */
function nodesWithin(
  branches: readonly { start: number; end: number }[],
  { tree, problems }: ParseResult,
): (RestoredNode[] | undefined)[] {
  const { start, end, parent, size, nodeCount, names } = tree;
  const descriptions = new Map(problems.map(({ node, description }) => [node, description]));
  let node = 1;
  return branches.map((branch) => {
    const nodes: RestoredNode[] = [{ type: BRANCH, parent: -1, start: branch.start, end: branch.end }];
    const copies = new Map<number, number>();
    let isSound = true;
    for (; node < nodeCount && start[node] < branch.end; node++) {
      const above = copies.get(parent[node]);
      const isWithin = start[node] >= branch.start && end[node] <= branch.end && start[node] < end[node];
      // An error around the branch may have its cause elsewhere, unless tokens of the branch lie loose in it.
      if (descriptions.has(node) && start[node] >= branch.start && end[node] > branch.start) isSound = false;
      if (isWithin && size[node] === 1 && descriptions.has(parent[node])) isSound = false;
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
