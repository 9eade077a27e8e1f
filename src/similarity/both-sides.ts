// In a table of edits, one row's answer may be another's input, or its answer too, and either gives that row away.
import { numbersWhere } from "../core/int-arrays.js";
import type { NearOptions } from "./near-test.js";
import { HASH_LENGTH, TOKEN_COUNT, type Sketches } from "./sketch.js";
import { MOST_VERSIONS } from "./versions.js";

export interface SketchesOfRows {
  readonly sketches: Sketches;
  readonly rowOf: (sketch: number) => number;
}

/**
 * The inputs of the rows and then their answers, to be searched as one list. An answer that is short or common, such as
 * a name or a class, recurs by chance. So it is listed only if it is an input as well.
 */
export function bothSides(inputs: Sketches, answers: Sketches, { minTokens }: NearOptions): SketchesOfRows {
  const { count } = inputs;
  const hashOf = (sketch: Int32Array): string => sketch.subarray(0, HASH_LENGTH).join();
  const inputHashes = new Set(Array.from({ length: count }, (_, row) => hashOf(inputs.get(row))));
  const uses = new Map<string, number>();
  for (let row = 0; row < count; row++) {
    const hash = hashOf(answers.get(row));
    uses.set(hash, (uses.get(hash) ?? 0) + 1);
  }
  const listed = numbersWhere(count, (row) => {
    const answer = answers.get(row);
    if (inputHashes.has(hashOf(answer))) return answer[TOKEN_COUNT] > 0;
    return answer[TOKEN_COUNT] >= minTokens && (uses.get(hashOf(answer)) as number) <= MOST_VERSIONS;
  });
  const rowOf = (sketch: number): number => (sketch < count ? sketch : listed[sketch - count]);
  const get = (sketch: number): Int32Array => (sketch < count ? inputs : answers).get(rowOf(sketch));
  return { sketches: { count: count + listed.length, get }, rowOf };
}
