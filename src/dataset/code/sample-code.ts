// A sample's source text, which hides what its tree hides: masked names, dropped comments and a label's own text.
import { countBelow } from "../../core/int-arrays.js";
import type { Span } from "../../parsers/mentions/spans.js";
import type { Sample } from "../sample.js";
import { EditedText } from "./edited-text.js";
import { editsOf } from "./edits.js";

/** The offsets count code points, and have an item for each node. */
export interface CodeWithSpans {
  readonly code: string;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

function edit(sample: Sample): { edited: EditedText; root: Span } {
  const { text, start, end } = sample.tree;
  // A foreign parser may give no ranges, and then the sample is a whole file.
  const whole = start[0] < end[0] ? { start: start[0], end: end[0] } : { start: 0, end: text.length };
  const edited = new EditedText(text, whole, editsOf(sample, whole));
  return { edited, root: edited.spanOf(whole.start, whole.end) };
}

export function sampleCode(sample: Sample): string {
  const { edited, root } = edit(sample);
  return edited.text.slice(root.start, root.end);
}

/** Gives any stretch of that text, by its offsets in the file. */
export function codeReader(sample: Sample): (first: number, last: number) => string {
  const { edited } = edit(sample);
  return (first, last) => {
    const { start, end } = edited.spanOf(first, last);
    return edited.text.slice(start, end);
  };
}

export function codeWithSpans(sample: Sample): CodeWithSpans {
  const { tree } = sample;
  const { edited, root } = edit(sample);
  const code = edited.text.slice(root.start, root.end);
  const [starts, ends] = [new Int32Array(tree.nodeCount), new Int32Array(tree.nodeCount)];
  ends[0] = code.length;
  for (let node = 1; node < tree.nodeCount; node++) {
    const { start, end } = edited.spanOf(tree.start[node], tree.end[node]);
    // An empty node may have stood behind a comment that ended its parent.
    const around = start === end ? tree.parent[node] : 0;
    starts[node] = Math.min(Math.max(start - root.start, starts[around]), ends[around]);
    ends[node] = Math.min(Math.max(end - root.start, starts[node]), ends[around]);
  }
  const pairs = Array.from(code.matchAll(SURROGATE_PAIR), ({ index }) => index + 1);
  if (pairs.length === 0) return { code, starts, ends };
  const inCodePoints = (offset: number): number => offset - countBelow(pairs, offset);
  return { code, starts: starts.map(inCodePoints), ends: ends.map(inCodePoints) };
}
