// Lines of path contexts, as every trainer of those reads them: a label, then `start,path,end` for each context.
import { chooseAscending, type Random } from "../../core/random.js";
import { escapeToken } from "../../tree/escape.js";
import type { ExportTarget, FitContext } from "./target.js";

// There are few types, and each comes up millions of times.
const spellings = new Map<string, string>();

export function spellTypes(path: readonly string[]): string {
  return path.map(spellType).join("|");
}

function spellType(type: string): string {
  let spelling = spellings.get(type);
  if (spelling === undefined) spellings.set(type, (spelling = escapeToken(type)));
  return spelling;
}

export function contextLine(spellPath: (path: readonly string[]) => string): ExportTarget["lineOf"] {
  return ({ label, contexts }, use, facts) => {
    if (!contexts?.length) return undefined;
    const fields = contexts.map(({ start, path, end }) => {
      facts.longestPath = Math.max(facts.longestPath, path.length);
      return `${use(start, "tokens")},${use(spellPath(path), "paths")},${use(end, "tokens")}`;
    });
    return `${use(label, "labels")} ${fields.join(" ")}`;
  };
}

type Choose = (contexts: string[], limit: number, context: FitContext) => string[];

/** Keeps as many contexts as the holdout may have. A trainer that reads CSV needs as many fields in every line. */
export function fitContexts(choose: Choose, { isPadded }: { readonly isPadded: boolean }): ExportTarget["fit"] {
  return (line, context) => {
    const { maxContexts, maxTrainContexts } = context.limits;
    const [label, ...contexts] = line.split(" ");
    const kept = choose(contexts, context.holdout === "train" ? maxTrainContexts : maxContexts, context);
    if (kept.length === 0) return undefined;
    return `${label} ${kept.join(" ")}${" ".repeat(isPadded ? maxTrainContexts - kept.length : 0)}`;
  };
}

/** A uniform sample, in the order of `items`. */
export function sampleOf(items: string[], limit: number, { random }: { readonly random: Random }): string[] {
  if (items.length <= limit) return items;
  const chosen = new Float64Array(limit);
  chooseAscending(chosen, items.length, random);
  return Array.from(chosen, (at) => items[at]);
}
