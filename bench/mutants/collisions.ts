// Finds the mutants that are stored as their originals are. The test and the benchmark both use it.
import type { Parser } from "../../src/parsers/parser.js";
import { project } from "../../src/tree/projection.js";
import { TokenTable } from "../../src/tree/token-table.js";
import { parseClean, type Mutant } from "./mutate.js";

/** A file's tree as every tree storage keeps it by default: its shape, types and tokens. Undefined if it has an error. */
export async function storedTree(
  parser: Parser,
  text: string,
  tokens = new TokenTable("subtokens"),
): Promise<string | undefined> {
  const whole = await parseClean(parser, text);
  if (!whole) return undefined;
  const tree = project(whole, 0, parser.syntax.actions(whole, { punctuation: "drop", comments: "drop" }));
  const describe = (parent: number, node: number): string =>
    `${parent} ${tree.typeOf(node)} ${tokens.text(tokens.idOf(tree, node))}`;
  return Array.from(tree.parent, describe).join("\n");
}

/** `tried` counts the mutants that this parser takes, with their originals. */
export async function findCollisions(
  parser: Parser,
  mutants: readonly Mutant[],
): Promise<{ tried: number; collisions: Mutant[] }> {
  const tokens = new TokenTable("subtokens");
  const collisions: Mutant[] = [];
  let tried = 0;
  let original: { text?: string; tree?: string } = {};
  for (const mutant of mutants) {
    if (mutant.original !== original.text) {
      original = { text: mutant.original, tree: await storedTree(parser, mutant.original, tokens) };
    }
    const tree = original.tree && (await storedTree(parser, mutant.text, tokens));
    if (tree === undefined) continue;
    tried++;
    if (tree === original.tree) collisions.push(mutant);
  }
  return { tried, collisions };
}

/** Its kind, and the code around the change before and after it. */
export function describeMutant({ original, text, kind }: Mutant): string {
  let at = 0;
  while (original[at] === text[at]) at++;
  const near = (code: string): string => code.slice(Math.max(0, at - 30), at + 40).replace(/\s*\n\s*/g, "⏎");
  return `${kind}:  ${near(original)}  →  ${near(text)}`;
}
