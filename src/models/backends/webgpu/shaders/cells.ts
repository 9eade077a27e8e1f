// What works cell by cell.
import { activations } from "../../../nn/kernels.js";
import { defineCellShader, defineShader, entryOf } from "../shader.js";

// No power overflows, and a value that is not a number stays so. Some cards' own tanh has only three right digits.
const ACTIVATIONS = `
  ${activations.map((name, kind) => `const ${name.toUpperCase()} = ${kind}u;`).join(" ")}
  fn sigmoid(x: f32) -> f32 {
    let power = exp(-abs(x));
    return select(power, 1.0, x >= 0) / (1 + power);
  }
  fn hyperbolic(x: f32) -> f32 {
    let power = exp(-2 * abs(x));
    let square = x * x;
    let near_zero = x + x * square * (-1.0 / 3 + square * (2.0 / 15 - square * 17.0 / 315));
    return select(select(power - 1, 1 - power, x >= 0) / (1 + power), near_zero, square < 0.02);
  }`;

export const fill = defineCellShader({ y: "tensor", value: "f32" }, "store(args.y + at, args.value);");

export const upload = defineCellShader(
  { y: "tensor", first: "u32", values: "list" },
  "store(args.y + args.first + at, listed_float(args.values + at));",
);

/** `b` has a cell for every `spread` cells of `a`. */
export const multiply = defineCellShader(
  { y: "tensor", a: "tensor", b: "tensor", spread: "u32" },
  "store(args.y + at, load(args.a + at) * load(args.b + at / args.spread));",
);

/** A term is its address, the cells between its rows, and the place in `picked` of its rows, or NONE. */
export const sum = defineCellShader(
  { y: "tensor", columns: "u32", count: "u32", terms: "list", factors: "list", picked: "list" },
  `let row = at / args.columns;
  let column = at % args.columns;
  var total = 0.0;
  for (var term = 0u; term < args.count; term++) {
    let entry = args.terms + 3 * term;
    var own = row;
    if (lists[entry + 2] != NONE) { own = lists[args.picked + lists[entry + 2] + row]; }
    total += listed_float(args.factors + term) * load(lists[entry] + own * lists[entry + 1] + column);
  }
  store(args.y + at, total);`,
);

/**
 * Row N of `y` is the sum of the rows of `x` from `starts[N]` up to `starts[N + 1]`, or of those that `order` has in
 * these places.
 */
export const sumRuns = defineCellShader(
  { y: "tensor", x: "tensor", columns: "u32", starts: "list", order: "list", adds: "u32" },
  `let x = args.x + at % args.columns;
  var place = lists[args.starts + at / args.columns];
  let end = lists[args.starts + at / args.columns + 1];
  if (args.adds == 1 && place == end) { return; }
  var total = 0.0;
  if (args.adds == 1) { total = load(args.y + at); }
  // Four loads are then under way at once.
  for (; place + 4 <= end; place += 4) {
    total += (cell(x, place) + cell(x, place + 1)) + (cell(x, place + 2) + cell(x, place + 3));
  }
  for (; place < end; place++) { total += cell(x, place); }
  store(args.y + at, total);`,
  `fn cell(x: u32, place: u32) -> f32 {
    return load(x + select(lists[args.order + place], place, args.order == NONE) * args.columns);
  }`,
);

/** Copies rectangles. An entry is the cells and the columns, then the address and the stride of the target and of the source. */
export const copyBlocks = defineShader(
  { entries: "list", count: "u32" },
  `let entry = entry_of(group);
  let at = (group - lists[entry]) * LANES + lane;
  if (at >= lists[entry + 1]) { return; }
  let row = at / lists[entry + 2];
  let column = at % lists[entry + 2];
  store(lists[entry + 3] + row * lists[entry + 4] + column, load(lists[entry + 5] + row * lists[entry + 6] + column));`,
  { declarations: entryOf(7) },
);

export const activate = defineCellShader(
  { y: "tensor", x: "tensor", kind: "u32" },
  `let x = load(args.x + at);
  if (args.kind == TANH) { store(args.y + at, hyperbolic(x)); }
  else { store(args.y + at, sigmoid(x) * select(1.0, x, args.kind == SILU)); }`,
  ACTIVATIONS,
);

export const activationGradient = defineCellShader(
  { dx: "tensor", x: "tensor", y: "tensor", dy: "tensor", kind: "u32" },
  `let y = load(args.y + at);
  var slope = select(y * (1 - y), 1 - y * y, args.kind == TANH);
  if (args.kind == SILU) { slope = y + sigmoid(load(args.x + at)) * (1 - y); }
  store(args.dx + at, load(args.dy + at) * slope);`,
  ACTIVATIONS,
);

/** Draws what `Random` of src/core/random.ts would from this state, so all backends drop the same cells. */
export const dropout = defineCellShader(
  { y: "tensor", x: "tensor", state: "u32", threshold: "u32", scale: "f32" },
  `var draw = args.state + (at + 1) * 0x9e3779b9u;
  draw = (draw ^ (draw >> 16)) * 0x21f0aaadu;
  draw = (draw ^ (draw >> 15)) * 0x735a2d97u;
  store(args.y + at, load(args.x + at) * select(0.0, args.scale, (draw ^ (draw >> 15)) >= args.threshold));`,
);

/** A row of the gates has `width` cells: three or four times `columns`. */
const LSTM_INPUTS = { gates: "tensor", carried: "tensor", cell: "tensor", columns: "u32", width: "u32" } as const;
const LSTM_GATES = `
  let place = at / args.columns * args.width + at % args.columns;
  let has_forget = args.width == 4 * args.columns;
  let input = sigmoid(load(args.gates + place));
  let output = sigmoid(load(args.gates + place + args.columns));
  let update = hyperbolic(load(args.gates + place + 2 * args.columns));
  var forget = 1.0;
  if (has_forget) { forget = sigmoid(load(args.gates + place + 3 * args.columns)); }
  var carried = 0.0;
  if (args.carried != NONE) { carried = load(args.carried + at); }`;

export const lstm = defineCellShader(
  { ...LSTM_INPUTS, hidden: "tensor" },
  `${LSTM_GATES}
  let state = input * update + forget * carried;
  store(args.cell + at, state);
  store(args.hidden + at, output * hyperbolic(state));`,
  ACTIVATIONS,
);

export const lstmGradient = defineCellShader(
  { ...LSTM_INPUTS, dGates: "tensor", dCarried: "tensor", dHidden: "tensor", dCell: "tensor" },
  `${LSTM_GATES}
  let shown = hyperbolic(load(args.cell + at));
  let d_hidden = load(args.dHidden + at);
  var d_state = d_hidden * output * (1 - shown * shown);
  if (args.dCell != NONE) { d_state += load(args.dCell + at); }
  let d_gates = args.dGates + place;
  store(d_gates, d_state * update * input * (1 - input));
  store(d_gates + args.columns, d_hidden * shown * output * (1 - output));
  store(d_gates + 2 * args.columns, d_state * input * (1 - update * update));
  if (has_forget) { store(d_gates + 3 * args.columns, d_state * carried * forget * (1 - forget)); }
  store(args.dCarried + at, d_state * forget);`,
  ACTIVATIONS,
);

/** Each row's probability of its targets, which are the `cells` from `starts[row]` up to `starts[row + 1]`. */
export const pickTargets = defineCellShader(
  { picked: "tensor", all: "tensor", starts: "list", cells: "list" },
  `var total = 0.0;
  for (var own = lists[args.starts + at]; own < lists[args.starts + at + 1]; own++) {
    total += load(args.all + lists[args.cells + own]);
  }
  store(args.picked + at, total);`,
);

/** Turns the probabilities, in place, into the gradient of the logits. */
export const crossEntropyGradient = defineCellShader(
  { picked: "tensor", all: "tensor", starts: "list", cells: "list", shares: "list", columns: "u32" },
  `let row = at / args.columns;
  let first = lists[args.starts + row];
  let end = lists[args.starts + row + 1];
  let probability = load(args.all + at);
  var slope = probability;
  for (var own = first; own < end; own++) {
    if (lists[args.cells + own] != at) { continue; }
    let picked = load(args.picked + row);
    // A card may take a smaller divisor for zero.
    if (picked > 1e-37) { slope -= probability / picked; } else { slope -= 1 / f32(end - first); }
  }
  store(args.all + at, listed_float(args.shares + row) * slope);`,
);

/** `x` is `rows` by `columns`. */
export const transpose = defineCellShader(
  { y: "tensor", x: "tensor", rows: "u32", columns: "u32" },
  "store(args.y + at, load(args.x + at % args.rows * args.columns + at / args.rows));",
);
