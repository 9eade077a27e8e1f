// Sums of rows. The host sorts the rows by owner, so no two threads add to one cell, and a run repeats bit for bit.
import { sumRuns } from "./shaders/cells.js";
import type { GpuTensor } from "./tensors.js";
import type { Workspace } from "./workspace.js";

// One thread sums a run, so longer ones are summed in pieces first.
const LONGEST_RUN = 64;

/** Where each owner's rows start, and then the end, if the rows were sorted by owner. */
export function startsOf(owners: Int32Array, count: number): Int32Array {
  const starts = new Int32Array(count + 1);
  for (let row = 0; row < owners.length; row++) starts[owners[row] + 1]++;
  for (let owner = 0; owner < count; owner++) starts[owner + 1] += starts[owner];
  return starts;
}

/** Sums the rows of `x` into the rows of `y` that `owners` names; without them, into the first. */
export function sumSegments(
  space: Workspace,
  y: GpuTensor,
  x: GpuTensor,
  owners: Int32Array | undefined,
  adds: boolean,
): GpuTensor {
  if (!owners) return sumInRuns(space, y, x, Int32Array.of(0, x.shape[0]), undefined, adds);
  const starts = startsOf(owners, y.shape[0]);
  const [next, order] = [starts.slice(), new Int32Array(owners.length)];
  for (let row = 0; row < owners.length; row++) order[next[owners[row]]++] = row;
  return sumInRuns(space, y, x, starts, order, adds);
}

function sumInRuns(
  space: Workspace,
  y: GpuTensor,
  x: GpuTensor,
  starts: Int32Array,
  order: Int32Array | undefined,
  adds: boolean,
): GpuTensor {
  const [count, columns] = [starts.length - 1, x.shape[1]];
  let longest = 0;
  for (let run = 0; run < count; run++) longest = Math.max(longest, starts[run + 1] - starts[run]);
  if (longest <= LONGEST_RUN) {
    space.device.runCells(sumRuns, { y, x, columns, starts, order, adds: Number(adds), size: y.size });
    return y;
  }
  const [ofPieces, firstPieces] = [new Int32Array(count + Math.ceil(starts[count] / LONGEST_RUN) + 1), starts.slice()];
  let pieces = 0;
  for (let run = 0; run < count; run++) {
    for (let place = starts[run]; place < starts[run + 1]; place += LONGEST_RUN) ofPieces[pieces++] = place;
    firstPieces[run + 1] = pieces;
  }
  ofPieces[pieces] = starts[count];
  return space.withScratch(pieces, columns, (sums) => {
    sumInRuns(space, sums, x, ofPieces.subarray(0, pieces + 1), order, false);
    return sumInRuns(space, y, sums, firstPieces, undefined, adds);
  });
}
