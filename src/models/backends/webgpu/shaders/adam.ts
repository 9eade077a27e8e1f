// The update of all weights at once. src/models/nn/updates.ts has the same in JavaScript, and says what the numbers mean.
import { defineShader, entryOf, LANES, SUM_OF_LANES } from "../shader.js";

export const CELLS_A_GROUP = 8 * LANES;

/**
 * An entry is the gradient's cells, its address or NONE for zeros, its columns, the place in `picked` of its rows or
 * NONE for all, whether the weight decays, and the addresses of the weight and of its two moments.
 */
const ENTRIES = { entries: "list", count: "u32" } as const;
const ENTRY_OF = entryOf(9);
const eachSlope = (body: string): string => `
  let entry = entry_of(group);
  let start = (group - lists[entry]) * ${CELLS_A_GROUP};
  for (var at = start + lane; at < min(start + ${CELLS_A_GROUP}, lists[entry + 1]); at += LANES) {
    var slope = 0.0;
    if (lists[entry + 2] != NONE) { slope = load(lists[entry + 2] + at); }
    ${body}
  }`;

/** A sum for each workgroup. */
export const sumSquares = defineShader(
  { ...ENTRIES, sums: "tensor" },
  `var squares = 0.0;
  ${eachSlope("squares += slope * slope;")}
  let total = sum_of_lanes(lane, squares);
  if (lane == 0) { store(args.sums + group, total); }`,
  { declarations: ENTRY_OF + SUM_OF_LANES },
);

/** Takes no step if `squares`, the square of the gradient's norm, is not finite. */
export const adam = defineShader(
  {
    ...ENTRIES,
    picked: "list",
    squares: "tensor",
    clipNorm: "f32",
    firstDecay: "f32",
    secondDecay: "f32",
    rate: "f32",
    floor: "f32",
    kept: "f32",
  },
  `let squares = load(args.squares);
  // By its bits, since a compiler may take every float for finite.
  if ((bitcast<u32>(squares) & 0x7f800000) == 0x7f800000) { return; }
  var scale = 1.0;
  if (sqrt(squares) > args.clipNorm) { scale = args.clipNorm / sqrt(squares); }
  ${eachSlope(`
    let columns = lists[entry + 3];
    var cell = at;
    if (lists[entry + 4] != NONE) { cell = lists[args.picked + lists[entry + 4] + at / columns] * columns + at % columns; }
    slope *= scale;
    let first = args.firstDecay * load(lists[entry + 7] + cell) + slope;
    let second = args.secondDecay * load(lists[entry + 8] + cell) + slope * slope;
    let kept = select(1.0, args.kept, lists[entry + 5] == 1) * load(lists[entry + 6] + cell);
    store(lists[entry + 6] + cell, kept - args.rate * first * inverseSqrt(second + args.floor));
    store(lists[entry + 7] + cell, first);
    store(lists[entry + 8] + cell, second);`)}`,
  { declarations: ENTRY_OF },
);
