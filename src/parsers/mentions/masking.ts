// Turns mentions, which are spans of the text, into changes to a sample's nodes.
import { collapses, type Masks } from "../../tree/projection.js";
import { FIRST_SIDE_TOKEN, MASK_TOKEN, type Tree } from "../../tree/tree.js";
import type { FileTree, Mention } from "./occurrences.js";
import { findWord, firstEndingAfter, type Span } from "./spans.js";

export interface Masking extends Masks {
  readonly dropped?: readonly number[];
}

/** `mentions` must be ascending. Each becomes `replacement`. */
export function maskMentions(file: FileTree, mentions: readonly Mention[], replacement = MASK_TOKEN): Masking {
  const { tree } = file;
  const whole = new Set<number>();
  const partly = new Map<number, Span[]>();
  for (const mention of mentions) {
    for (const node of mention.nodes) {
      if (liesIn(tree, node, mention)) whole.add(node);
      else if (!partly.get(node)?.push(mention)) partly.set(node, [mention]);
    }
  }
  const tokens = new Map([...partly].map(([node, spans]) => [node, respell(file, node, spans, replacement)]));
  return { masked: [...whole, ...tokens.keys()].sort((one, other) => one - other), tokens };
}

/** As `maskMentions`, and also where a parser has filled the name in under `root`, though it is not written. */
export function maskEverywhere(file: FileTree, root: number, mentions: readonly Mention[]): Masking {
  const { masked, tokens } = maskMentions(file, mentions);
  const filled = findFilledIn(file.tree, root, mentions).flat();
  return { masked: [...new Set([...masked, ...filled])].sort((one, other) => one - other), tokens };
}

/** Where a name's node has leaves, as those of C++'s `operator=` and C#'s `where` do, that node is the one to mask. */
export function asWholeName({ tree, syntax }: FileTree, mention: Mention): Mention {
  const { start, end, nodes } = mention;
  const above = tree.parent[nodes[0]];
  if (above < 0 || tree.start[above] !== start || tree.end[above] !== end) return mention;
  return tree.end[nodes[0]] < end || syntax.isName(tree, above) ? { start, end, nodes: [above] } : mention;
}

/** Gives each masked name the type of an ordinary one, since a type such as `setter` tells part of the name. */
export function withPlainTypes({ tree, syntax }: FileTree, masking: Masking): Masking {
  let types: Map<number, number> | undefined;
  for (const node of masking.masked) {
    if (masking.tokens?.has(node)) continue;
    const type = syntax.plainTypeOf(tree, node);
    if (type !== tree.type[node]) (types ??= new Map()).set(node, type);
  }
  return types ? { ...masking, types } : masking;
}

/** Leaves out each node within a mention, so that not even the length of a qualified name shows. */
export function dropMentions(file: FileTree, mentions: readonly Mention[]): Masking {
  const { start, nodeCount } = file.tree;
  const dropped: number[] = [];
  for (let node = 1; node < nodeCount; node++) {
    const around = mentions.at(firstEndingAfter(mentions, start[node]));
    if (around && liesIn(file.tree, node, around)) dropped.push(node);
  }
  for (const leaves of findFilledIn(file.tree, 0, mentions)) {
    const above = file.tree.parent[leaves[0]];
    dropped.push(...(file.tree.size[above] === leaves.length + 1 ? [above] : leaves));
  }
  return { ...maskMentions(file, mentions, ""), dropped: [...new Set(dropped)] };
}

/** Runs of leaves that spell one of the mentioned names, though the text has no such name there. */
function findFilledIn(tree: Tree, root: number, mentions: readonly Mention[]): number[][] {
  const names = [...spellings(tree, mentions)].map((name) => name.split("."));
  const isFilledIn = (node: number): boolean => tree.token[node] >= FIRST_SIDE_TOKEN && tree.size[node] === 1;
  const runs: number[][] = [];
  for (let node = root + 1; node < root + tree.size[root]; node++) {
    if (!isFilledIn(node)) continue;
    const parts = names.find((name) =>
      name.every((part, at) => isFilledIn(node + at) && tree.tokenOf(node + at) === part),
    );
    if (parts) runs.push(parts.map((_, at) => node + at));
  }
  return runs;
}

function liesIn({ start, end }: Tree, node: number, span: Span): boolean {
  return span.start <= start[node] && end[node] <= span.end;
}

function respell({ tree, actions }: FileTree, node: number, spans: readonly Span[], replacement: string): string {
  if (tree.token[node] < FIRST_SIDE_TOKEN || collapses(actions[node])) {
    return splice(tree.text, tree.start[node], tree.end[node], spans, replacement);
  }
  // The parser spells this token otherwise than the source does, as for a string's value.
  let token = tree.tokenOf(node) ?? "";
  for (const word of spellings(tree, spans)) token = splice(token, 0, token.length, findWord(word, token), replacement);
  return token;
}

function spellings({ text }: Tree, spans: readonly Span[]): Set<string> {
  return new Set(spans.map(({ start, end }) => text.slice(start, end)));
}

function splice(text: string, from: number, to: number, spans: readonly Span[], replacement: string): string {
  let result = "";
  let done = from;
  for (const { start, end } of spans) {
    if (end <= done) continue;
    result += text.slice(done, start) + replacement;
    done = end;
  }
  return result + text.slice(done, to);
}
