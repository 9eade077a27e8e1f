import { MASK_TOKEN } from "../../tree/tree.js";
import type { Sample } from "../sample.js";

type CodeReplacement = readonly [start: number, end: number, replacement: string];

/** Marks where text was cut out. No source has it, since one that does is refused as binary. */
const GAP = "\0";

/** A sample's source text, which hides what its tree hides: masked names, dropped comments and a label's own text. */
export function sampleCode(sample: Sample): string {
  const { text, start, end } = sample.tree;
  // A foreign parser may give no ranges, and then the sample is a whole file.
  const [first, last] = start[0] < end[0] ? [start[0], end[0]] : [0, text.length];
  // Some parsers count the line end as part of a comment.
  const cuts = sample.hidden().map(([from, to]): CodeReplacement => [from, text[to - 1] === "\n" ? to - 1 : to, GAP]);
  const masks = sample.masked.map(({ start, end }): CodeReplacement => [start, end, MASK_TOKEN]);
  let code = "";
  let done = first;
  for (const [from, to, replacement] of [...cuts, ...masks].sort(([one], [other]) => one - other)) {
    if (to <= done || from >= last) continue;
    code += text.slice(done, from) + replacement;
    done = to;
  }
  code += text.slice(done, last);
  if (cuts.length === 0) return code;
  const closed = code.split("\n").flatMap(closeGaps).join("\n");
  // Under some parsers, a function starts at its doc comment.
  return sample.function ? closed.trimStart() : closed;
}

/** A line with nothing but gaps is removed. Within a line, a gap becomes one space, so that no tokens are joined. */
function closeGaps(line: string): string[] {
  if (!line.includes(GAP)) return [line];
  const indent = line.slice(0, line.length - line.trimStart().length);
  const parts = line.split(GAP).flatMap((part) => part.trim() || []);
  return parts.length > 0 ? [indent + parts.join(" ")] : [];
}
