// The blocks of attention, as shaders read them from `args.blocks`.
import type { Block } from "../../../nn/attention-blocks.js";

const WIDTH = 6;

export const BLOCK = `
  struct Block { queries: u32, keys: u32, query: u32, key: u32, score: u32, score_stride: u32 }
  fn block_of(number: u32) -> Block {
    let at = args.blocks + ${WIDTH} * number;
    return Block(lists[at], lists[at + 1], lists[at + 2], lists[at + 3], lists[at + 4], lists[at + 5]);
  }`;

export function listBlocks(blocks: readonly Omit<Block, "size" | "stride">[]): Uint32Array {
  const list = new Uint32Array(WIDTH * blocks.length);
  let at = 0;
  for (const { queries, keys, query, key, score, scoreStride } of blocks) {
    list[at++] = queries;
    list[at++] = keys;
    list[at++] = query;
    list[at++] = key;
    list[at++] = score;
    list[at++] = scoreStride;
  }
  return list;
}
