// Matrix products, many in one dispatch. A workgroup makes a tile of one, and each of its threads 4 by 4 cells of that.
import { defineShader, type Fields, type Shader } from "../shader.js";
import { BLOCK } from "./blocks.js";

export const TILE = 64;
/** The threads along a side of a tile, and the depth that is taken at once. */
export const SIDE = 16;

/** Each product has workgroups for `tilesDown` by `tilesAcross` tiles. */
const COMMON = { c: "tensor", a: "tensor", b: "tensor", tilesDown: "u32", tilesAcross: "u32", adds: "u32" } as const;

const four = (term: (at: number) => string, separator = "\n"): string => [0, 1, 2, 3].map(term).join(separator);

/**
 * Gives the thread's four cells of an operand, from those at `depth` on. Threads side by side read cells side by side,
 * whichever way the operand lies.
 */
function fetching(name: "a" | "b", isDepthLast: boolean): string {
  const [along, across] = isDepthLast ? ["lane % SIDE", "lane / SIDE"] : ["lane / SIDE", "lane % SIDE"];
  const [length, stride] = [name === "a" ? "own.m" : "own.n", `own.${name}_stride`];
  const cell = isDepthLast ? `place * ${stride} + deep` : `deep * ${stride} + place`;
  return `
    fn slot_of_${name}(lane: u32) -> u32 { return ${along} * PITCH + ${across}; }
    fn cell_of_${name}(own: Product, place: u32, deep: u32) -> f32 {
      if (place < ${length} && deep < own.k) { return load(own.${name} + ${cell}); }
      return 0.0;
    }
    fn fetch_${name}(own: Product, first: u32, depth: u32, lane: u32) -> vec4f {
      return vec4f(${four((at) => `cell_of_${name}(own, first + ${across} + ${at * SIDE}, depth + ${along})`, ", ")});
    }`;
}

/** `describe` is the body of a function from a product's `number` to its Product. */
function defineProduct<const Own extends Fields>(
  fields: Own,
  transposed: "a" | "b" | undefined,
  describe: string,
  declarations = "",
): Shader<Own & typeof COMMON> {
  const multiplyAt = (depth: number): string =>
    `{ let a = of_a[${depth} * PITCH + down]; let b = of_b[${depth} * PITCH + across]; ${four((at) => `sums${at} += a[${at}] * b;`, " ")} }`;
  return defineShader(
    { ...fields, ...COMMON },
    `let tiles = args.tilesDown * args.tilesAcross;
    let own = product_of(group / tiles);
    let top = group % tiles / args.tilesAcross * TILE;
    let left = group % args.tilesAcross * TILE;
    if (top >= own.m || left >= own.n) { return; }
    let down = lane / SIDE;
    let across = lane % SIDE;
    ${four((at) => `var sums${at} = vec4f();`)}
    var next_a = fetch_a(own, top, 0, lane);
    var next_b = fetch_b(own, left, 0, lane);
    for (var depth = 0u; depth < own.k; depth += SIDE) {
      of_a[slot_of_a(lane)] = next_a;
      of_b[slot_of_b(lane)] = next_b;
      workgroupBarrier();
      // These arrive during the arithmetic.
      next_a = fetch_a(own, top, depth + SIDE, lane);
      next_b = fetch_b(own, left, depth + SIDE, lane);
      if (top + down < own.m) { ${Array.from({ length: SIDE }, (_, depth) => multiplyAt(depth)).join("\n")} }
      workgroupBarrier();
    }
    ${four((row) => four((at) => `put(own, top + down + ${row * SIDE}, left + across + ${at * SIDE}, sums${row}[${at}]);`))}`,
    {
      declarations: `${declarations}
        const TILE = ${TILE}u;
        const SIDE = ${SIDE}u;
        // An odd pitch spreads a column over the banks of shared memory.
        const PITCH = SIDE + 1;
        var<workgroup> of_a: array<vec4f, SIDE * PITCH>;
        var<workgroup> of_b: array<vec4f, SIDE * PITCH>;
        // C is m by n, and the depth is k.
        struct Product { c: u32, c_stride: u32, a: u32, a_stride: u32, b: u32, b_stride: u32, m: u32, n: u32, k: u32 }
        fn product_of(number: u32) -> Product { ${describe} }
        ${fetching("a", transposed !== "a")}
        ${fetching("b", transposed === "b")}
        fn put(own: Product, row: u32, column: u32, value: f32) {
          if (row >= own.m || column >= own.n) { return; }
          let address = own.c + row * own.c_stride + column;
          if (args.adds == 1) { store(address, load(address) + value); } else { store(address, value); }
        }`,
    },
  );
}

const WHOLE = { m: "u32", n: "u32", k: "u32", slice: "u32" } as const;

function whole(transposed?: "a" | "b"): Shader<typeof WHOLE & typeof COMMON> {
  const a = transposed === "a" ? "args.a + first * args.m, args.m" : "args.a + first, args.k";
  const b = transposed === "b" ? "args.b + first, args.k" : "args.b + first * args.n, args.n";
  return defineProduct(
    WHOLE,
    transposed,
    `let first = number * args.slice;
    return Product(args.c + number * args.m * args.n, args.n, ${a}, ${b}, args.m, args.n, min(args.slice, args.k - first));`,
  );
}

/** By the operand that is transposed. Product N is that of slice N of the depth, and the results follow one another. */
export const wholeProducts = { neither: whole(), a: whole("a"), b: whole("b") };

/** A head has `size` columns of the `stride` that the queries and keys have. */
const OF_BLOCKS = { blocks: "list", size: "u32", stride: "u32" } as const;
type Operand = "query" | "key" | "score";

function ofBlocks(
  operands: readonly [c: Operand, a: Operand, b: Operand],
  sizes: string,
  transposed?: "a" | "b",
): Shader<typeof OF_BLOCKS & typeof COMMON> {
  const places = operands.map((operand, at) => {
    return `args.${"cab"[at]} + block.${operand}, ${operand === "score" ? "block.score_stride" : "args.stride"}`;
  });
  const describe = `let block = block_of(number); return Product(${places.join(", ")}, ${sizes});`;
  return defineProduct(OF_BLOCKS, transposed, describe, BLOCK);
}

/** The three products of attention and of its gradient, by the shape of their result. */
export const blockProducts = {
  scores: ofBlocks(["score", "query", "key"], "block.queries, block.keys, args.size", "b"),
  queries: ofBlocks(["query", "score", "key"], "block.queries, args.size, block.keys"),
  keys: ofBlocks(["key", "score", "query"], "block.keys, args.size, block.queries", "a"),
};
