// In a table of edits, one row's answer may be another's input, or its answer too, and either gives that row away.
import { numbersWhere } from "../core/int-arrays.js";
import type { NearOptions } from "./near-test.js";
import { HASH_LENGTH, TOKEN_COUNT, type Sketches } from "./sketch.js";

export interface SketchesOfRows {
  readonly sketches: Sketches;
  readonly rowOf: (sketch: number) => number;
}

/**
 * The inputs of the rows and then their answers, to be searched as one list. Short answers, such as names, recur by
 * chance, so they are listed only where they are an input as well.
 */
export function bothSides(inputs: Sketches, answers: Sketches, { minTokens }: NearOptions): SketchesOfRows {
  const { count } = inputs;
  const hashOf = (sketch: Int32Array): string => sketch.subarray(0, HASH_LENGTH).join();
  const inputHashes = new Set(Array.from({ length: count }, (_, row) => hashOf(inputs.get(row))));
  const listed = numbersWhere(count, (row) => {
    const answer = answers.get(row);
    return answer[TOKEN_COUNT] >= minTokens || (answer[TOKEN_COUNT] > 0 && inputHashes.has(hashOf(answer)));
  });
  const rowOf = (sketch: number): number => (sketch < count ? sketch : listed[sketch - count]);
  const get = (sketch: number): Int32Array => (sketch < count ? inputs : answers).get(rowOf(sketch));
  return { sketches: { count: count + listed.length, get }, rowOf };
}
