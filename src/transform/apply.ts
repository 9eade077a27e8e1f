// Applies one transformation to a text and its references: picks sites, chooses new names and writes the edits.
import type { Random } from "../core/random.js";
import { applyEdits } from "./apply-edits.js";
import type { Code } from "./code.js";
import type { TextEdit } from "./edits.js";
import { groupBy, memoized } from "../core/memo.js";
import { randomNames, TakenNames, type Namer } from "./names.js";
import type { KindOptions, Naming, Rewrite, Site } from "./site.js";
import { abstract, type Transformation } from "./transformations.js";

export const siteChoices = ["first", "random", "all"] as const;

export interface ApplyOptions extends KindOptions {
  /** Which of the safe sites to change. By default the first. */
  readonly sites?: (typeof siteChoices)[number];
  readonly namer?: Namer;
}

export interface Applied {
  /** One for each side. */
  readonly texts: readonly string[];
  readonly changed: readonly { readonly line: number; readonly from?: string; readonly to?: string }[];
  readonly declined: readonly { readonly line: number; readonly name?: string; readonly reason: string }[];
}

/** The same site on each side, or undefined on a side that lacks it. */
export type SitePair = readonly (Site | undefined)[];

function sitesOf(kind: Transformation, code: Code, options: KindOptions): Site[] {
  const isKept = ({ renames, node }: Site): boolean => renames !== undefined && !!options.keep?.includes(node.text);
  const sites = kind.sites(code, options);
  return sites.map((site) => (isKept(site) ? { ...site, rewrite: "its name is to be kept" } : site));
}

/** The first side's sites in order, and then those that only later sides have. */
export function sitePairs(kind: Transformation, sides: readonly Code[], options: KindOptions): SitePair[] {
  const pairs: (Site | undefined)[][] = [];
  for (const [side, code] of sides.entries()) {
    const sites = sitesOf(kind, code, options);
    const byKey = groupBy(sites.toReversed(), ({ key }) => key);
    for (const pair of pairs) pair.push(byKey.get(leadOf(pair).site.key)?.pop());
    const matched = new Set(pairs.map((pair) => pair[side]));
    const left = sites.filter((site) => !matched.has(site));
    // Equally many unmatched sites here and on the first side are the same code, edited. Variables match by name only.
    const alone = pairs.filter((pair) => pair[0] && !pair[side]);
    if (alone.length === left.length && !left[0]?.renames) alone.forEach((pair, at) => (pair[side] = left[at]));
    else for (const site of left) pairs.push([...Array.from({ length: side }, () => undefined), site]);
  }
  return pairs;
}

/** The site on the first side that has it. */
function leadOf(pair: SitePair): { readonly side: number; readonly site: Site } {
  const side = pair.findIndex((site) => site !== undefined);
  return { side, site: pair[side] as Site };
}

export function hazardOf(pair: SitePair): string | undefined {
  return pair.map((site) => site?.rewrite).find((rewrite) => typeof rewrite === "string");
}

export function rewriteAll(sides: readonly Code[], chosen: readonly (readonly [SitePair, Naming])[]): string[] {
  const editsOf = (side: number): TextEdit[] =>
    chosen.flatMap(([pair, naming]) => (pair[side]?.rewrite as Rewrite | undefined)?.(naming) ?? []);
  return sides.map((code, side) => applyEdits(code, editsOf(side)));
}

/** `sides` is one text, or a text and its references, such as a bug and its fixes. Nothing changes unless the first does. */
export async function applyTransformation(
  kind: Transformation,
  sides: readonly Code[],
  random: Random,
  options: ApplyOptions = {},
): Promise<Applied> {
  const { sites = "first", namer = randomNames } = options;
  const all = sitePairs(kind, sides, options);
  const safe = all.filter((pair) => hazardOf(pair) === undefined);
  const ofFirst = safe.filter(([site]) => site);
  const takesAll = (sites === "all" || kind === abstract) && ofFirst.length > 0;
  const picked = takesAll ? safe : ofFirst.splice(sites === "random" ? random.below(ofFirst.length) : 0, 1);

  const taken = new TakenNames(sides);
  const take = (wanted: string): string => taken.take(wanted);
  const shared = memoized(take);
  const seen = new Set(picked.flatMap((pair) => (pair[0]?.isSeen ? pair[0].key : [])));
  // One placeholder for each name, so that replacing words undoes the mapping. A key starts with VAR or METHOD.
  const placeholder = memoized((key: string) => taken.takeNumbered(key.split(" ")[0], seen.has(key)));
  const chosen: [SitePair, Naming][] = [];
  for (const pair of picked) {
    const { side, site } = leadOf(pair);
    const offered = async (): Promise<string> =>
      taken.take(taken.freeAmong(await namer(sides[side], site, random), 1, random, site.isSeen)[0], site.isSeen);
    const newName = kind === abstract ? placeholder(site.key) : site.renames ? await offered() : "";
    chosen.push([pair, { newName, shared, own: memoized(take) }]);
  }
  const lineOf = (pair: SitePair): number => {
    const { side, site } = leadOf(pair);
    return sides[side].lineOf(site.node);
  };
  return {
    texts: rewriteAll(sides, chosen),
    changed: chosen.map(([pair, { newName }]) => ({
      line: lineOf(pair),
      ...(newName && { from: leadOf(pair).site.node.text, to: newName }),
    })),
    declined: all.flatMap((pair) => {
      const reason = hazardOf(pair);
      const { renames, node } = leadOf(pair).site;
      return reason === undefined ? [] : { line: lineOf(pair), ...(renames && { name: node.text }), reason };
    }),
  };
}
