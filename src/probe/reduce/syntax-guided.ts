// After "Perses: Syntax-Guided Program Reduction", by Sun et al. The grammar says which subtrees may go, and which may
// give way to a descendant. The largest are tried first, until a whole pass changes nothing.
import type { Code } from "../../transform/code.js";
import type { TreeNode } from "../../tree/tree.js";
import { GrammarPlaces } from "./grammar-places.js";
import type { InterestingnessTest } from "./interestingness.js";
import { tokensOf, without, type Unit } from "./units.js";

/** A range of tokens, by their current positions. */
type NodeRange = readonly [from: number, to: number];

/** Alternative edits: one is tried only if those before it do not parse. `keeps` replaces all of `cuts`. */
type Move = readonly { readonly cuts: NodeRange; readonly keeps?: NodeRange }[];

export async function reduceBySyntax(original: Code, test: InterestingnessTest): Promise<readonly Unit[]> {
  let [code, units] = [original, tokensOf(original).units];
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = false;
    const tried = new Set<string>();
    for (let step; (step = await firstStep(code, units, test, tried)); hasShrunk = true) ({ code, units } = step);
  }
  return units;
}

async function firstStep(
  code: Code,
  units: readonly Unit[],
  test: InterestingnessTest,
  tried: Set<string>,
): Promise<{ code: Code; units: Unit[] } | undefined> {
  for (const move of movesOf(code)) {
    // The key is made of offsets in the original, so that it still holds after other steps.
    const { cuts: first, keeps: kept = first } = move[0];
    const key = [first[0], first[1] - 1, kept[0], kept[1] - 1].map((at) => units[at].start).join();
    if (tried.has(key)) continue;
    tried.add(key);
    for (const {
      cuts: [from, to],
      keeps,
    } of move) {
      const left = keeps ? without(without(units, keeps[1], to), from, keeps[0], true) : without(units, from, to);
      const result = await test.run(left);
      if (result.code) return { code: result.code, units: left };
      if (test.isOutOfBudget) return undefined;
      if (result.parses) break;
    }
  }
  return undefined;
}

export function* movesOf(code: Code): Generator<Move> {
  const { tree } = code;
  const places = GrammarPlaces.of(code.language);
  const { before, nodes } = tokensOf(code);
  const spanOf = (first: TreeNode, last = first): NodeRange => [
    before[first.index],
    before[last.index + tree.size[last.index]],
  ];
  const lengthOf = (node: TreeNode): number => spanOf(node)[1] - spanOf(node)[0];
  const name = before[code.functions.at(0)?.nameNode.index ?? -1] as number | undefined;
  const hasName = ([from, to]: NodeRange): boolean => name !== undefined && from <= name && name < to;
  const tokens = new Set(nodes);

  const inner = tree.root.subtree().filter((node) => !node.isLeaf && !tokens.has(node.index) && lengthOf(node) > 0);
  for (const node of inner.sort((one, other) => lengthOf(other) - lengthOf(one))) {
    const children = node.children.filter((child) => lengthOf(child) > 0);
    for (const [first, last] of deletableRuns(code, children, places)) {
      const ways = neighbourWays(children, first, last, places).map(([from, to]) => ({
        cuts: spanOf(children[from], children[to]),
      }));
      if (!hasName(ways[0].cuts)) yield ways;
    }
    if (hasName(spanOf(node))) continue;
    for (const [first, last] of replacements(node, places)) {
      const keeps = spanOf(first, last);
      if (keeps[0] < keeps[1] && keeps[1] - keeps[0] < lengthOf(node)) yield [{ cuts: spanOf(node), keeps }];
    }
  }
}

/** Ranges of children to delete: a whole list, then its halves, and so on down to single children. */
function* deletableRuns(
  { syntax, tree }: Code,
  children: readonly TreeNode[],
  places: GrammarPlaces,
): Generator<NodeRange> {
  const lists: number[][] = [];
  for (const [at, child] of children.entries()) {
    const place = places.placeOf(child);
    const isAlone = children.filter((other) => other.field === child.field && places.isNamed(other)).length === 1;
    const isFree =
      child.parent?.index === 0 || syntax.isComment(tree, child.index) || child.parent?.type.includes("modifier");
    if (!isFree && (!place || (place.required && isAlone))) continue;
    const previous = lists.at(-1)?.at(-1) ?? -Infinity;
    const follows =
      children[previous]?.field === child.field &&
      children.slice(previous + 1, at).every(({ type }) => type === "," || type === ";");
    if (follows) lists.at(-1)?.push(at);
    else lists.push([at]);
  }
  for (const list of lists) {
    const isNeeded = places.placeOf(children[list[0]])?.required;
    for (let size = list.length; ; size = Math.ceil(size / 2)) {
      if (size < list.length || size === 1 || !isNeeded)
        for (let from = 0; from < list.length; from += size)
          yield [list[from], list[Math.min(list.length, from + size) - 1]];
      if (size === 1) break;
    }
  }
}

const JOINS_NEXT = /^(?:,|\.|\?\.|->|::)$/;
const LEADS_IN = /^(?:,|=|:|->|\||&|else|as|from)$/;

/** A deleted child often takes a comma or a keyword with it, which node-types.json does not say. */
function neighbourWays(children: readonly TreeNode[], first: number, last: number, places: GrammarPlaces): NodeRange[] {
  const signAt = (at: number): string => (children[at] && !places.isNamed(children[at]) ? children[at].type : "");
  const [previous, next] = [signAt(first - 1), signAt(last + 1)];
  const isBracket = (sign: string): boolean => /^[()[\]{}<>]?$/.test(sign);
  const withNext: NodeRange[] = isBracket(next) ? [] : [[first, last + 1]];
  const withPrevious: NodeRange[] = isBracket(previous) ? [] : [[first - 1, last]];
  if (JOINS_NEXT.test(next)) return [...withNext, [first, last]];
  if (LEADS_IN.test(previous)) return [...withPrevious, [first, last]];
  return [[first, last], ...withPrevious, ...withNext];
}

/** The nearest descendants that may stand where the node does; in a list, all its children together too. */
function* replacements(node: TreeNode, places: GrammarPlaces): Generator<readonly [TreeNode, TreeNode]> {
  const place = places.placeOf(node);
  if (!place) return;
  const fits = (other: TreeNode): boolean => places.isNamed(other) && place.types.has(other.type);
  const waiting = node.children;
  // The list grows while it is read.
  for (const other of waiting) {
    if (fits(other)) yield [other, other];
    else waiting.push(...other.children);
  }
  const named = node.children.filter((child) => places.isNamed(child));
  if (place.multiple && node.children[0].type === "{" && named.length > 1 && named.every(fits))
    yield [named[0], named[named.length - 1]];
}
