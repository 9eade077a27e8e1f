// Checks a sample's spans against its file, one character at a time. It shares nothing with the edits that make them.
import { codeWithSpans } from "../src/dataset/code/sample-code.js";
import type { Sample } from "../src/dataset/sample.js";
import { MASK_TOKEN, MASKED_TOKEN, SOURCE_TOKEN } from "../src/tree/tree.js";

const bare = (text: string): string => text.replace(/\s+/g, "");

/** Describes each node whose stretch of `code` is not its text. */
export function wrongSpans(sample: Sample): string[] {
  const { tree } = sample;
  const { code, starts, ends } = codeWithSpans(sample);
  const points = Array.from(code);
  const offset = tree.start[0];
  // What each character of the source becomes.
  const shown = tree.textOf(0).split("");
  const replace = (start: number, end: number, text: string): void => {
    if (start < offset || start >= tree.end[0]) return;
    shown.fill("", start - offset, end - offset)[start - offset] = text;
  };
  for (const { start, end } of sample.masked) replace(start, end, MASK_TOKEN);
  for (const [start, end] of sample.hidden()) replace(start, end, "");
  for (const { start, end, replacement } of sample.layout().standIns) replace(start, end, replacement);

  const wrong: string[] = [];
  for (let node = 0; node < tree.nodeCount; node++) {
    const found = points.slice(starts[node], ends[node]).join("");
    const [start, end] = [tree.start[node], tree.end[node]];
    // A node that starts within a masked name, such as the last part of a package's, has the whole mask.
    const cutMask = sample.masked.find((mask) => mask.start < start && start < Math.min(mask.end, end));
    const expected = shown.slice((cutMask?.start ?? start) - offset, end - offset).join("");
    let isRight = bare(found) === bare(expected);
    // A token keeps its white space too. Only an inner node may lose some, and it gains none at its edges.
    if (tree.token[node] === SOURCE_TOKEN && expected === tree.textOf(node) && tree.size[node] === 1)
      isRight &&= found === expected;
    else if (tree.textOf(node) === tree.textOf(node).trim()) isRight &&= found === found.trim();
    if (tree.token[node] === MASKED_TOKEN && start < end) isRight &&= found.includes(MASK_TOKEN);
    if (!isRight || starts[node] > ends[node] || ends[node] > points.length)
      wrong.push(`${sample.id}: ${tree.typeOf(node)} is ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`);
  }
  return wrong;
}
