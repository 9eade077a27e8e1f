import { readSync } from "node:fs";
import { unpackBlock } from "./blocks.js";

/** Where each block starts, in the file and in its text, and where the last one ends. Threads share it. */
export interface BlockIndex {
  readonly fileOffsets: Float64Array;
  readonly textOffsets: Float64Array;
}

/** Reads any part of a packed file's text. It keeps the last block, so reading in order unpacks each once. */
export class BlockReader {
  private last: { readonly block: number; readonly text: Buffer } | undefined;

  constructor(
    private readonly descriptor: number,
    private readonly index: BlockIndex,
  ) {}

  read(start: number, end: number): Buffer {
    const { textOffsets } = this.index;
    const pieces: Buffer[] = [];
    for (let block = this.blockAt(start); textOffsets[block] < end; block++) {
      const offset = textOffsets[block];
      pieces.push(this.textOf(block).subarray(Math.max(0, start - offset), end - offset));
    }
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }

  /** The last block that starts at or before this offset in the text. */
  private blockAt(offset: number): number {
    const { textOffsets } = this.index;
    let [block, past] = [0, textOffsets.length];
    while (past - block > 1) {
      const middle = (block + past) >>> 1;
      if (textOffsets[middle] <= offset) block = middle;
      else past = middle;
    }
    return block;
  }

  private textOf(block: number): Buffer {
    if (this.last?.block !== block) {
      const { fileOffsets } = this.index;
      const packed = Buffer.allocUnsafe(fileOffsets[block + 1] - fileOffsets[block]);
      const length = readSync(this.descriptor, packed, 0, packed.length, fileOffsets[block]);
      this.last = { block, text: unpackBlock(packed.subarray(0, length)) };
    }
    return this.last.text;
  }
}
