import { Decompress } from "fzstd";
import { messageOf } from "../../core/errors.js";
import { tableError, type TableOptions } from "./table.js";

/** fzstd may misread a match that lies further back. */
const LARGEST_WINDOW = 2 ** 25;
/** fzstd unpacks all that it is given at once, and a few bytes can stand for a whole block. */
const STEP_BYTES = 1 << 12;
const FRAME_START = 0xfd2fb528;

/** A file may also open with a frame that is to be skipped, as pzstd's do. */
export function isZstd(start: Buffer): boolean {
  const magic = start.readUInt32LE();
  return magic === FRAME_START || magic >>> 4 === 0x184d2a5;
}

export async function* unpackZstd(file: AsyncIterable<Buffer>, options: TableOptions): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = [];
  const decoder = new Decompress((block) => block.length > 0 && blocks.push(Buffer.from(block)));
  const unpack = (bytes: Uint8Array, isLast = false): Buffer[] => {
    try {
      decoder.push(bytes, isLast);
    } catch (error) {
      throw tableError(options, `its zstd data is cut short or damaged (${messageOf(error)}). Copy it again.`);
    }
    return blocks.splice(0);
  };
  let isFirst = true;
  for await (const bytes of file) {
    if (isFirst && windowOf(bytes) > LARGEST_WINDOW) {
      const cause = "it was packed with a window of over 32 MB, as by zstd's --long or --ultra";
      throw tableError(options, `${cause}. Unpack it with \`zstd -d --long=31\`.`);
    }
    isFirst = false;
    for (let at = 0; at < bytes.length; at += STEP_BYTES) yield* unpack(bytes.subarray(at, at + STEP_BYTES));
  }
  yield* unpack(new Uint8Array(), true);
}

/** From the frame's header. A frame of a single segment has its whole content for a window. */
function windowOf(frame: Buffer): number {
  if (frame.length < 18 || frame.readUInt32LE() !== FRAME_START) return 0;
  const [flags, window] = frame.subarray(4);
  if ((flags & 0x20) === 0) return 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8);
  const sizeAt = 5 + [0, 1, 2, 4][flags & 3];
  return flags >> 6 < 2 ? 0 : flags >> 6 === 2 ? frame.readUInt32LE(sizeAt) : Number(frame.readBigUInt64LE(sizeAt));
}
