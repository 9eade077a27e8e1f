// fzstd unpacks, but checks nothing. So the frames are taken apart here, and it gets one block at a time.
import { Decompress } from "fzstd";
import { messageOf, TreemillError } from "../../core/errors.js";
import { tableError, type TableOptions } from "./table.js";
import { Xxh64 } from "./xxhash.js";

/** fzstd may misread a match that lies further back. */
const LARGEST_WINDOW = 2 ** 25;
const FRAME_START = 0xfd2fb528;
const REPEATED_BYTE_BLOCK = 1;

interface FrameHeader {
  readonly bytes: Buffer;
  readonly window: number;
  /** Of the content, if the frame states it. */
  readonly size?: number;
  readonly hasChecksum: boolean;
}

/** A file may also open with a frame that is to be skipped, as pzstd's do. */
export function isZstd(start: Buffer): boolean {
  return start.readUInt32LE() === FRAME_START || isSkipped(start);
}

function isSkipped(magic: Buffer): boolean {
  return magic.readUInt32LE() >>> 4 === 0x184d2a5;
}

export async function* unpackZstd(file: AsyncIterable<Buffer>, options: TableOptions): AsyncGenerator<Buffer> {
  const reader = new ByteReader(file[Symbol.asyncIterator]());
  try {
    while (await reader.has(1)) {
      const magic = await reader.take(4);
      if (isSkipped(magic)) {
        await reader.take((await reader.take(4)).readUInt32LE());
        continue;
      }
      const header = await readHeader(magic, reader);
      if (header.window > LARGEST_WINDOW) {
        const cause = "it was packed with a window of over 32 MB, as by zstd's --long or --ultra";
        throw tableError(options, `${cause}. Unpack it with \`zstd -d --long=31\`.`);
      }
      yield* unpackFrame(header, reader);
    }
  } catch (error) {
    if (error instanceof TreemillError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw tableError(options, `its zstd data is cut short or damaged (${messageOf(error)}). Copy it again.`);
  }
}

async function readHeader(magic: Buffer, reader: ByteReader): Promise<FrameHeader> {
  if (magic.readUInt32LE() !== FRAME_START) throw new Error("a frame has no header");
  const [flags] = await reader.take(1);
  // Such a frame has its whole content for a window.
  const isOneSegment = (flags & 0x20) !== 0;
  const sizeAt = Number(!isOneSegment) + [0, 1, 2, 4][flags & 3];
  const sizeBytes = [Number(isOneSegment), 2, 4, 8][flags >> 6];
  const fields = await reader.take(sizeAt + sizeBytes);
  const size = fields.subarray(sizeAt).reduceRight((sum, byte) => sum * 256 + byte, 0) + (sizeBytes === 2 ? 256 : 0);
  return {
    bytes: Buffer.concat([magic, Buffer.of(flags), fields]),
    window: isOneSegment ? size : 2 ** (10 + (fields[0] >> 3)) * (1 + (fields[0] & 7) / 8),
    size: sizeBytes > 0 ? size : undefined,
    hasChecksum: (flags & 4) !== 0,
  };
}

async function* unpackFrame({ bytes, size, hasChecksum }: FrameHeader, reader: ByteReader): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = [];
  const hash = new Xxh64();
  let length = 0;
  const decoder = new Decompress((block) => {
    if (block.length > 0) blocks.push(Buffer.from(block));
    if (hasChecksum) hash.add(block);
    length += block.length;
  });
  decoder.push(bytes);
  for (let isLast = false; !isLast;) {
    yield* blocks.splice(0);
    const head = await reader.take(3);
    const fields = head.readUIntLE(0, 3);
    isLast = (fields & 1) === 1;
    const body = await reader.take(((fields >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : fields >> 3);
    decoder.push(Buffer.concat([head, body]));
  }
  const checksum = await reader.take(hasChecksum ? 4 : 0);
  decoder.push(checksum, true);
  if (length !== (size ?? length)) throw new Error("its length is wrong");
  if (hasChecksum && BigInt(checksum.readUInt32LE()) !== BigInt.asUintN(32, hash.digest()))
    throw new Error("its checksum is wrong");
  yield* blocks;
}

class ByteReader {
  private unread: Buffer = Buffer.alloc(0);

  constructor(private readonly pieces: AsyncIterator<Buffer>) {}

  async has(count: number): Promise<boolean> {
    const pieces = [this.unread];
    let { length } = this.unread;
    while (length < count) {
      const next = await this.pieces.next();
      if (next.done) return false;
      pieces.push(next.value);
      length += next.value.length;
    }
    if (pieces.length > 1) this.unread = Buffer.concat(pieces);
    return true;
  }

  async take(count: number): Promise<Buffer> {
    if (!(await this.has(count))) throw new Error("it ends within a frame");
    const bytes = this.unread.subarray(0, count);
    this.unread = this.unread.subarray(count);
    return bytes;
  }
}
