import { UsageError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import type { AntlrGrammar, GrammarNames } from "./grammar.js";

/** Throws if the config names a rule or token that the grammar does not have. */
export function checkNames({ startRule, table }: AntlrGrammar, { rules, tokens }: GrammarNames): void {
  if (startRule !== null && !rules.includes(startRule)) {
    throw new UsageError(
      `parser.startRule: the grammar has no parser rule "${startRule}". ${suggest(startRule, rules)}`,
    );
  }
  const known = [...rules, ...tokens.filter((name) => name !== "")];
  for (const [key, entry] of Object.entries(table) as [string, object | undefined][]) {
    // This key lists source text, not node types.
    if (key === "ownReceivers") continue;
    const types = Array.isArray(entry) ? (entry as string[]) : Object.keys(entry ?? {});
    const parents = key === "punctuationUnder" ? Object.values(table.punctuationUnder ?? {}).flat() : [];
    const unknown = [...types, ...parents].find((type) => !known.includes(type));
    if (unknown === undefined) continue;
    throw new UsageError(
      `parser.table.${key}: the grammar has no rule or token "${unknown}". ${suggest(unknown, known)}`,
    );
  }
}
