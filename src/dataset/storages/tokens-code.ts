import { MASK_TOKEN, MASKED_TOKEN } from "../../tree/tree.js";
import type { Sample } from "../sample.js";

type CodeReplacement = readonly [start: number, end: number, replacement: string];

/** Marks where text was cut out. No source has it, since one that does is refused as binary. */
const GAP = "\0";
const WORD_CHARACTER = /[\p{L}\p{N}_$]/u;

/** A sample's source text, which hides what its tree hides: masked names, dropped comments and a label's own text. */
export function sampleCode(sample: Sample): string {
  const { text, start, end } = sample.tree;
  // A foreign parser may give no ranges, and then the sample is a whole file.
  const [first, last] = start[0] < end[0] ? [start[0], end[0]] : [0, text.length];
  // Some parsers count the line end as part of a comment.
  const cuts = sample.hidden().map(([from, to]): CodeReplacement => [from, text[to - 1] === "\n" ? to - 1 : to, GAP]);
  let code = "";
  let done = first;
  for (const [from, to, replacement] of [...cuts, ...maskEdits(sample)].sort(([one], [other]) => one - other)) {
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

function maskEdits({ tree, function: info }: Sample): CodeReplacement[] {
  const edits: CodeReplacement[] = [];
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.token[node] !== MASKED_TOKEN) continue;
    const [start, end] = [tree.start[node], tree.end[node]];
    // A compressed leaf spans its whole run, such as `return name;`. A hit in a comment is cut out with the comment.
    const name = info?.name ?? "";
    const places = name && tree.typeOf(node).includes("|") ? placesOfWord(name, tree.textOf(node)) : [];
    if (places.length === 0) edits.push([start, end, MASK_TOKEN]);
    for (const at of places) edits.push([start + at, start + at + name.length, MASK_TOKEN]);
  }
  return edits;
}

function placesOfWord(word: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) places.push(at);
  }
  return places;
}

/** A line with nothing but gaps is removed. Within a line, a gap becomes one space, so that no tokens are joined. */
function closeGaps(line: string): string[] {
  if (!line.includes(GAP)) return [line];
  const indent = line.slice(0, line.length - line.trimStart().length);
  const parts = line.split(GAP).flatMap((part) => part.trim() || []);
  return parts.length > 0 ? [indent + parts.join(" ")] : [];
}
