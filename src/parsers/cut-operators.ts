import type { SourceLanguage } from "./source-language.js";

// An unclosed literal or comment matches to its end, which keeps the search linear.
const LITERAL_OR_COMMENT = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|/\*[^]*?(?:\*/|$)|//.*`;

/** The shift operators of C and the languages like it, for `cutOperators`. */
export const SHIFTS = [">>>=", ">>>", ">>=", "<<=", ">>", "<<"];

/** Turns `- >` into `-> `, for tokenized datasets. The spaces move behind the operator, so no other offset changes. */
export function joinCutOperators(text: string, { cutOperators = [] }: SourceLanguage): string {
  const spellings = cutOperators.map((operator) => [...operator].join(" ")).filter((cut) => text.includes(cut));
  if (spellings.length === 0) return text;
  // `i -- > 0` and `a ? b : ::c` are valid as they are.
  const cuts = spellings.map((cut) => `(?<![${cut[0]}])${cut.replaceAll(".", "\\.")}(?![${cut.at(-1)}])`);
  return text.replace(new RegExp(`${LITERAL_OR_COMMENT}|(${cuts.join("|")})`, "g"), (match, cut?: string) =>
    cut ? cut.replaceAll(" ", "").padEnd(cut.length) : match,
  );
}
