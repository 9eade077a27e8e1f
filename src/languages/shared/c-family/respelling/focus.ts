import type { Edit } from "../../../../parsers/tree-sitter/edits.js";
import type { BranchChoice } from "./branches.js";
import type { Lexeme } from "./lexer.js";

/** Empties the braces that touch none of `spans`, which are in order. A later turn is read only within those. */
export function focusOn(
  { lexemes, edits }: BranchChoice,
  spans: readonly { start: number; end: number }[],
): BranchChoice {
  const kept: Lexeme[] = [];
  const emptied: Edit[] = [];
  const open: number[] = [];
  let next = 0;
  // The furthest end of the spans that have started.
  let reach = -1;
  for (const lexeme of lexemes) {
    for (; next < spans.length && spans[next].start < lexeme.start; next++) reach = Math.max(reach, spans[next].end);
    if (lexeme.text === "{") open.push(kept.length);
    const opening = lexeme.text === "}" ? open.pop() : undefined;
    if (opening !== undefined && reach < kept[opening].start && kept[opening].end < lexeme.start) {
      emptied.push({ start: kept[opening].end, end: lexeme.start, nodes: [] });
      kept.length = opening + 1;
    }
    kept.push(lexeme);
  }
  return { lexemes: kept, edits: [...edits, ...emptied] };
}
