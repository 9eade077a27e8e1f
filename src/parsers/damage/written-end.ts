// Where a function ends as it was written, whatever the tree made of it.
import { countBelow } from "../../core/int-arrays.js";
import type { FunctionHead } from "../function-heads.js";
import { LABEL, NEAR, type FaultyFile } from "./faulty-file.js";

/** Indentation survives a lost bracket, so braces are only counted where there is none, and up to the next head. */
export function writtenEnd(file: FaultyFile, head: FunctionHead): number {
  const { layout, headStarts } = file;
  const { code, starts, indentations } = layout;
  const first = layout.lineAt(head.start);
  let [line, isIndented] = [first + 1, false];
  for (; line < starts.length; line++) {
    if (indentations[line] > indentations[first]) isIndented = true;
    // The layout has quotes for a head in another branch.
    else if (!'{)>"'.includes(code[starts[line]]) && !LABEL.test(layout.codeOn(line))) break;
  }
  if (isIndented || !file.rules?.hasTypeFirst) return starts.at(line) ?? code.length;
  const limit = headStarts.at(countBelow(headStarts, head.start + 1)) ?? code.length;
  return Math.min(closingOf(file, head, limit), limit);
}

/** The offset of the brace or semicolon that ends a function, or else one from `limit` on. */
export function closingOf(file: FaultyFile, { end, body }: FunctionHead, limit: number): number {
  const { conditionals } = file;
  const { code } = file.layout;
  // In a body that has lost its brace, a semicolon ends only a statement.
  const endsWithSemicolon = body === undefined || code.startsWith("=>", body - 1);
  let [at, braces, isInitializer] = [conditionals.nextCode(end), 0, false];
  for (; at < limit; at = conditionals.nextCode(at + 1)) {
    if (code[at] === ";" && braces === 0 && endsWithSemicolon) break;
    if (code[at] === "{" && braces++ === 0) isInitializer = /[:,}] \w+$/.test(code.slice(Math.max(at - NEAR, 0), at));
    if (code[at] !== "}" || --braces > 0) continue;
    // More of the head follows a default value such as `{}`, or an initializer such as `a{1}`.
    if (!(isInitializer && braces === 0) && !/[,){]/.test(code.charAt(conditionals.nextCode(at + 1)))) break;
  }
  return at;
}
