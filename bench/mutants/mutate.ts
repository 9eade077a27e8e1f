// Makes mutants of real code: programs that differ from it in one token, in one part of a literal, or in one pair of
// brackets.
import { SkipError } from "../../src/core/errors.js";
import { Random } from "../../src/core/random.js";
import type { Parser } from "../../src/parsers/parser.js";
import type { Tree, TreeNode } from "../../src/tree/tree.js";
import { formOf, literalsNear } from "./literals.js";
import { programOf } from "./same-program.js";
import { isLayout, tokensOf, type WrittenToken } from "./written-tokens.js";

export interface Mutant {
  readonly original: string;
  readonly text: string;
  /** Such as `drop "," in argument_list`. */
  readonly kind: string;
}

interface Edit {
  readonly name: string;
  /** In source order. */
  readonly changes: readonly (readonly [token: WrittenToken, text: string])[];
}

/** A token, by its index among those of its file. */
interface Site {
  readonly tokens: readonly WrittenToken[];
  readonly at: number;
}

const EXCERPT_LENGTH = 300;
const LIST =
  /^(program|module|\w+_unit|source_file|\w*body|body_statement|\w*block|(field_)?declaration_list|compound_statement|statement_list)$/;
const CLOSERS: Readonly<Record<string, string | undefined>> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const SYMBOLS = ", ; : . ... :: -> => = * ** & ? ! - + < > | @ / ?.".split(" ");
const NUMBERS = "1 -1 1. .1 1.0 1e1 1e-1 1L 0x1 01 0.1".split(" ");

const isSymbol = ({ text, isString }: WrittenToken): boolean => !isString && !/\w/.test(text);
const isKeyword = (token: WrittenToken): boolean => !isSymbol(token) && token.node.type === token.text;
const nameOf = (token: WrittenToken): string =>
  isSymbol(token) || isKeyword(token) ? `"${token.text}"` : token.node.type;

/** Undefined if the parser finds an error. */
export async function parseClean(parser: Parser, text: string): Promise<Tree | undefined> {
  try {
    const { tree, problems } = await parser.parse(text, 120);
    return problems.length === 0 ? tree : undefined;
  } catch (error) {
    // Spoon's compiler fails on some ill-typed code.
    if (error instanceof SkipError) return undefined;
    throw error;
  }
}

/** A file cut down to the code near a node: in each list of statements or members further out, only its own is left. */
function excerptAround(node: TreeNode): { before: string; start: number; end: number; after: string } {
  const { text, start, end } = node.tree;
  let inner = node;
  while (inner.parent && end[inner.parent.index] - start[inner.parent.index] <= EXCERPT_LENGTH) inner = inner.parent;
  const kept = { start: start[inner.index], end: end[inner.index] };
  let [before, after, from, to] = ["", "", kept.start, kept.end];
  for (let own = inner; own.parent; own = own.parent) {
    const isList = LIST.test(own.parent.type);
    const { children } = own.parent;
    const endsCut = (at: number): boolean => children[at].type === ";" && children.at(at - 1)?.index !== own.index;
    const cuts = children.filter((child, at) => isLayout(child) || (isList && (!child.isLeaf || endsCut(at))));
    for (const { index } of cuts.filter((cut) => cut.index < own.index).reverse()) {
      [before, from] = [text.slice(end[index], from) + before, start[index]];
    }
    for (const { index } of cuts.filter((cut) => cut.index > own.index)) {
      [after, to] = [after + text.slice(to, start[index]), end[index]];
    }
  }
  const withoutBlankLines = (part: string): string => part.replace(/\n\s*\n/g, "\n");
  return {
    ...kept,
    before: withoutBlankLines(text.slice(0, from) + before),
    after: withoutBlankLines(after + text.slice(to)),
  };
}

function editsAt({ tokens, at }: Site, random: Random): Edit[] {
  const token = tokens[at];
  const pick = <Item>(items: readonly Item[]): Item => items[random.below(items.length)];
  const edits: Edit[] = [{ name: "drop", changes: [[token, " "]] }];
  for (const first of [at - 1, at].filter((index) => index >= 0 && index + 1 < tokens.length)) {
    const [one, other] = tokens.slice(first, first + 2);
    const changes = [[one, `${other.text} `] as const, [other, `${one.text} `] as const];
    edits.push({ name: `swap ${nameOf(first === at ? other : one)} and`, changes });
  }

  const closer = tokens.find(
    (other, index) => index > at && other.parent.index === token.parent.index && other.text === CLOSERS[token.text],
  );
  if (closer) {
    // In a string, a space is text.
    edits.push({
      name: "cut the pair of",
      changes: [
        [token, ""],
        [closer, ""],
      ],
    });
    for (const pair of ["  ", "()", "[]", "{}"]) {
      const name = pair === "  " ? "drop the pair of" : `put ${pair} for`;
      edits.push({ name, changes: [[token, pair[0]] as const, [closer, pair[1]] as const] });
    }
  }

  const { tree, index } = token.parent;
  if (token.end === tree.end[index] || /^[)\]}]$/.test(tokens.at(at + 1)?.text ?? "")) {
    edits.push({ name: "add a comma after", changes: [[token, `${token.text},`]] });
  }
  const first = tokens.find(({ start }) => start === tree.start[index]);
  if (first && first !== token && token.end === tree.end[index]) {
    edits.push({
      name: "add braces that end after",
      changes: [
        [first, `{${first.text}`],
        [token, `${token.text}}`],
      ],
    });
  }
  for (const text of literalsNear(token)) edits.push({ name: "change a part of", changes: [[token, text]] });

  const alike = tokens.filter((other) => isSymbol(other) === isSymbol(token) && isKeyword(other) === isKeyword(token));
  const texts = Array.from({ length: isKeyword(token) ? 6 : 2 }, () => pick(alike).text);
  if (isSymbol(token)) texts.push(...SYMBOLS);
  else if (/^\.?\d/.test(token.text)) texts.push(pick(NUMBERS), `-${token.text}`, `${token.text}.`, `.${token.text}`);
  if (!isSymbol(token)) texts.push(token.isString ? token.text.replace(/["']/g, "") : `"${token.text}"`);
  for (const text of new Set(texts)) {
    const isSign = /^[^\w"']+$/.test(text);
    // The space keeps a sign from joining the name before it, as `-` would in JSX.
    edits.push({ name: isSign ? `put "${text}" for` : "change", changes: [[token, isSign ? ` ${text} ` : text]] });
  }
  return edits;
}

/** The tokens of the sources, grouped by their kind and their parent's, so that a rare form is tried as often as any. */
async function sitesByKind(sources: readonly string[], treeSitter: Parser): Promise<Site[][]> {
  const kinds = new Map<string, Site[]>();
  for (const source of sources) {
    const tokens = tokensOf((await treeSitter.parse(source, 120)).tree.root);
    tokens.forEach((token, at) => {
      const next = tokens.at(at + 1);
      const following = isSymbol(token) && next && isSymbol(next) ? next.text : "";
      const isLast = token.end === token.parent.tree.end[token.parent.index];
      const form = formOf(token);
      const kind = form
        ? `${form} ${token.node.type}`
        : `${nameOf(token)} ${token.parent.type} ${following} ${isSymbol(token) && isLast}`;
      if (!kinds.has(kind)) kinds.set(kind, []);
      kinds.get(kind)?.push({ tokens, at });
    });
  }
  return [...kinds.values()];
}

/** Up to `count` distinct mutants that tree-sitter parses, none of them the same program as its original. */
export async function makeMutants(
  sources: readonly string[],
  language: string,
  treeSitter: Parser,
  { count, seed }: { readonly count: number; readonly seed: number },
): Promise<Mutant[]> {
  const random = new Random(seed, language);
  const kinds = await sitesByKind(sources, treeSitter);
  // A run may end before every kind has had a turn. The literals' few kinds go first.
  const isLiteral = (kind: number): number => Number(formOf(kinds[kind][0].tokens[kinds[kind][0].at]) !== "");
  const order = [...random.shuffle(Int32Array.from(kinds.keys()))].sort(
    (one, other) => isLiteral(other) - isLiteral(one),
  );
  const mutants: Mutant[] = [];
  const seen = new Set<string>();
  for (let turn = 0; mutants.length < count && turn < 4 * count; turn++) {
    const sites = kinds[order[turn % order.length]];
    const site = sites[random.below(sites.length)];
    const token = site.tokens[site.at];
    const { before, start, end, after } = excerptAround(token.parent);
    const source = token.node.tree.text;
    const original = before + source.slice(start, end) + after;
    const tree = original.length < 20 * EXCERPT_LENGTH ? await parseClean(treeSitter, original) : undefined;
    if (!tree) continue;
    const program = programOf(tree, language);
    for (const { name, changes } of editsAt(site, random)) {
      if (changes.some(([changed]) => changed.start < start || changed.end > end)) continue;
      let [text, from] = [before, start];
      for (const [changed, put] of changes)
        [text, from] = [text + source.slice(from, changed.start) + put, changed.end];
      text += source.slice(from, end) + after;
      if (seen.has(text)) continue;
      seen.add(text);
      const mutated = await parseClean(treeSitter, text);
      if (!mutated || programOf(mutated, language) === program) continue;
      mutants.push({ original, text, kind: `${name} ${nameOf(token)} in ${token.parent.type}` });
    }
  }
  return mutants.slice(0, count);
}
