// BGZF, the blocked gzip of the SAM specification (section 4.1): a file is a row of small gzip members, each with its
// own size in its header. Any gzip reader takes the row for one stream, and we can cut or enter it at any block.
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import { messageOf } from "../../core/errors.js";

export const PACKED_SUFFIX = ".gz";

/** The most text in a block. With this margin, even bytes that do not compress fit in 64 KiB. */
export const BLOCK_TEXT_BYTES = 0xff00;
const LARGEST_BLOCK_BYTES = 0x10000;
/** On path contexts, level 1 is hardly faster, and level 6 takes three times as long to save a quarter. */
const LEVEL = 2;

/** A gzip header with no time or system, and one extra field, `BC`. Its value follows: the block's size less one. */
const HEADER_START = Buffer.from("1f8b08040000000000ff060042430200", "hex");
const HEADER_BYTES = HEADER_START.length + 2;
const ZLIB_HEADER_BYTES = 10;

/** The block without text that ends a file. */
export const END_BLOCK: Uint8Array = Buffer.concat([HEADER_START, Buffer.from("1b0003000000000000000000", "hex")]);

const gzipOffThread = promisify(gzip);

export async function packBlock(text: Uint8Array): Promise<Uint8Array> {
  const member = await gzipOffThread(text, { level: LEVEL, chunkSize: LARGEST_BLOCK_BYTES });
  const block = Buffer.concat([HEADER_START, Buffer.alloc(2), member.subarray(ZLIB_HEADER_BYTES)]);
  block.writeUInt16LE(block.length - 1, HEADER_START.length);
  return block;
}

/** Bytes that are not the blocks they should be. */
export class BlockError extends Error {}

/** Its text, checked against its CRC. */
export function unpackBlock(block: Uint8Array): Buffer {
  try {
    return gunzipSync(block, { chunkSize: LARGEST_BLOCK_BYTES });
  } catch (cause) {
    throw new BlockError(messageOf(cause), { cause });
  }
}

/**
 * Cuts a file's bytes into blocks. zlib's own stream would read them too, but it takes zeros where a block should start
 * for padding, and ends there without a word.
 */
export async function* splitBlocks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= HEADER_BYTES) {
      if (!HEADER_START.equals(rest.subarray(0, HEADER_START.length))) throw new BlockError("no block starts here");
      const size = rest.readUInt16LE(HEADER_START.length) + 1;
      if (size > rest.length) break;
      yield rest.subarray(0, size);
      rest = rest.subarray(size);
    }
  }
  if (rest.length > 0) throw new BlockError("the last block is cut short");
}
