// Three forms of valid TypeScript that the grammar rejects. Each is respelled in place, so no offset moves.
import type { Tree } from "../../tree/tree.js";

// As in `interface Box<in out T>`.
const VARIANCE = /\b(?:in\s+out|in|out)(?=\s+(?!(?:in|as|extends|instanceof|satisfies)\b)[\p{L}_$])/uy;
const ENDS_A_TYPE = /[\p{L}\p{N}_$\])}>"'`]/u;

export function respell(tree: Tree): string {
  // A template literal type may hold no escape, and a backtick is the one that swallows the code after it.
  return respellGenerics(tree).replace(/\\[^]/g, (escape) => (escape === "\\`" ? "__" : escape));
}

/** Blanks variance marks, and puts a `;` before each `<T>(...)` signature that only a line break sets off. */
function respellGenerics(tree: Tree): string {
  const { text, start, end, size, nodeCount } = tree;
  let respelled = "";
  let lastEnd = 0;
  for (let leaf = 0; leaf < nodeCount; leaf++) {
    const from = start[leaf];
    if (size[leaf] > 1 || from === end[leaf] || from < respelled.length || tree.typeOf(leaf) === "comment") continue;
    const before = text[lastEnd - 1] ?? "";
    if (before === "<" || before === ",") {
      VARIANCE.lastIndex = from;
      const marks = VARIANCE.exec(text)?.[0];
      if (marks) respelled += text.slice(respelled.length, from) + " ".repeat(marks.length);
    } else if (text[from] === "<" && ENDS_A_TYPE.test(before) && text[lastEnd - 2] + before !== "=>") {
      const startsLine = /\n[ \t]+$/.test(text.slice(lastEnd, from));
      if (startsLine && text[from + 1] !== " ") respelled += `${text.slice(respelled.length, from - 1)};`;
    }
    lastEnd = end[leaf];
  }
  return respelled + text.slice(respelled.length);
}
