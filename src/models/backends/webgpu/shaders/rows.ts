// What works row by row, with a workgroup for each.
import { memoized } from "../../../../core/memo.js";
import { NORM_EPSILON } from "../../../nn/kernels.js";
import { acrossLanes, defineShader, LANES, SUM_OF_LANES } from "../shader.js";
import { BLOCK } from "./blocks.js";

const FEW_LANES = 32;
const LONG_ROW = 512;

const each = (count: string, body: string): string => `for (var at = lane; at < ${count}; at += LANES) { ${body} }`;

export function lanesFor(columns: number): number {
  return columns > LONG_ROW ? LANES : FEW_LANES;
}

/** `moments` gets each row's mean, and the inverse of its deviation. */
export const layerNorm = defineShader(
  { y: "tensor", moments: "tensor", x: "tensor", gain: "tensor", bias: "tensor", columns: "u32" },
  `let x = args.x + group * args.columns;
  var total = 0.0;
  ${each("args.columns", "total += load(x + at);")}
  let mean = sum_of_lanes(lane, total) / f32(args.columns);
  var squares = 0.0;
  ${each("args.columns", "let centred = load(x + at) - mean; squares += centred * centred;")}
  let inverse = inverseSqrt(sum_of_lanes(lane, squares) / f32(args.columns) + ${NORM_EPSILON});
  ${each(
    "args.columns",
    "store(args.y + group * args.columns + at, (load(x + at) - mean) * inverse * load(args.gain + at) + load(args.bias + at));",
  )}
  if (lane == 0) { store(args.moments + 2 * group, mean); store(args.moments + 2 * group + 1, inverse); }`,
  { lanes: FEW_LANES, declarations: SUM_OF_LANES },
);

/** A row of `terms` has this row's part of the gradient of the gain, and then of the bias. */
export const layerNormGradient = defineShader(
  { dx: "tensor", terms: "tensor", dy: "tensor", x: "tensor", moments: "tensor", gain: "tensor", columns: "u32" },
  `let first = group * args.columns;
  let mean = load(args.moments + 2 * group);
  let inverse = load(args.moments + 2 * group + 1);
  var total = 0.0;
  var along = 0.0;
  ${each(
    "args.columns",
    `let dy = load(args.dy + first + at);
    let normal = (load(args.x + first + at) - mean) * inverse;
    let gained = dy * load(args.gain + at);
    total += gained;
    along += gained * normal;
    store(args.terms + 2 * first + at, dy * normal);
    store(args.terms + 2 * first + args.columns + at, dy);`,
  )}
  let shift = sum_of_lanes(lane, total) / f32(args.columns);
  let slope = sum_of_lanes(lane, along) * inverse / f32(args.columns);
  ${each(
    "args.columns",
    `let gained = load(args.dy + first + at) * load(args.gain + at);
    store(args.dx + first + at, inverse * (gained - shift - (load(args.x + first + at) - mean) * slope));`,
  )}`,
  { lanes: FEW_LANES, declarations: SUM_OF_LANES },
);

/** Each block has workgroups for `mostQueries` rows. */
const SCORES = { blocks: "list", mostQueries: "u32", scale: "f32" } as const;
const ROW_OF_SCORES = `
  let block = block_of(group / args.mostQueries);
  let query = group % args.mostQueries;
  if (query >= block.queries) { return; }
  let first = block.score + query * block.score_stride;`;

/** Of `scale` times each row of the blocks' scores, by the number of lanes. `y` may be `x`. */
export const softmax = memoized((lanes: number) =>
  defineShader(
    { ...SCORES, y: "tensor", x: "tensor", isCausal: "u32" },
    `${ROW_OF_SCORES}
    let visible = select(block.keys, block.keys - block.queries + 1 + query, args.isCausal == 1);
    var greatest = -3.4e38f;
    ${each("visible", "greatest = max(greatest, load(args.x + first + at));")}
    greatest = greatest_of_lanes(lane, greatest);
    var total = 0.0;
    ${each("visible", "total += exp((load(args.x + first + at) - greatest) * args.scale);")}
    let inverse = 1 / sum_of_lanes(lane, total);
    ${each(
      "block.keys",
      `var share = 0.0;
      if (at < visible) { share = exp((load(args.x + first + at) - greatest) * args.scale) * inverse; }
      store(args.y + first + at, share);`,
    )}`,
    {
      lanes,
      declarations: BLOCK + SUM_OF_LANES + acrossLanes("greatest_of_lanes", (one, other) => `max(${one}, ${other})`),
    },
  ),
);

/** Turns the gradient of a softmax's output, in place, into that of its input. */
export const softmaxGradient = memoized((lanes: number) =>
  defineShader(
    { ...SCORES, y: "tensor", dy: "tensor" },
    `${ROW_OF_SCORES}
    var total = 0.0;
    ${each("block.keys", "total += load(args.dy + first + at) * load(args.y + first + at);")}
    let mean = sum_of_lanes(lane, total);
    ${each(
      "block.keys",
      "store(args.dy + first + at, args.scale * load(args.y + first + at) * (load(args.dy + first + at) - mean));",
    )}`,
    { lanes, declarations: BLOCK + SUM_OF_LANES },
  ),
);
