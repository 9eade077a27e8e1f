import type { SourceLanguage } from "./source-language.js";

// An unclosed one runs to its end, which keeps the search linear.
const LITERAL_OR_COMMENT = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|/\*[^]*?(?:\*/|$)|//.*`;

/** The longest first. */
export const SHIFTS = [">>>=", ">>>", ">>=", "<<=", ">>", "<<"];

/** Joins `- >` and the like, as tokenized datasets have them. The spaces move behind, so nothing else changes its place. */
export function joinCutOperators(text: string, { cutOperators = [] }: SourceLanguage): string {
  const spellings = cutOperators.map((operator) => [...operator].join(" ")).filter((cut) => text.includes(cut));
  if (spellings.length === 0) return text;
  // `i -- > 0` and `a ? b : ::c` are sound as they are.
  const cuts = spellings.map((cut) => `(?<![${cut[0]}])${cut.replaceAll(".", "\\.")}(?![${cut.at(-1)}])`);
  return text.replace(new RegExp(`${LITERAL_OR_COMMENT}|(${cuts.join("|")})`, "g"), (match, cut?: string) =>
    cut ? cut.replaceAll(" ", "").padEnd(cut.length) : match,
  );
}
