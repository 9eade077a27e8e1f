// The readers of text tables all get UTF-8 with LF for line ends. Bytes that were invalid in the file's encoding are
// still invalid here, so that each row can be checked by itself.
import { open, type FileHandle } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { grouped } from "../../core/counting.js";
import { messageOf, systemMessageOf, TreemillError } from "../../core/errors.js";
import { REPLACEMENT_CHARACTER } from "../read-source.js";
import { otherKindOfFile } from "./formats.js";
import { tableError, type TableOptions } from "./table.js";
import { isZstd, unpackZstd } from "./zstd.js";

export interface TextChunk {
  readonly bytes: Buffer;
  readonly bytesRead: number;
}

/** Undefined stands for the end of the file. */
type Converter = (bytes: Buffer | undefined) => Buffer;

const GZIP_START = 0x1f8b;
const CARRIAGE_RETURN = 0x0d;
const NEVER_IN_UTF8 = Buffer.of(0xff);
const NO_BYTES = Buffer.alloc(0);
const byteOrderMarks = { "utf-8": "\xef\xbb\xbf", "utf-16le": "\xff\xfe", "utf-16be": "\xfe\xff" };

export async function* textChunks(options: TableOptions): AsyncGenerator<TextChunk> {
  let handle: FileHandle | undefined;
  let bytesRead = 0;
  try {
    handle = await open(options.file);
    const { buffer: start } = await handle.read(Buffer.alloc(4), 0, 4, 0);
    const file = handle.createReadStream({ start: 0, autoClose: false });
    // The pipeline hands an error of the file on to the stream that is read.
    let input: AsyncIterable<Buffer> = file;
    if (start.readUInt16BE() === GZIP_START)
      input = pipeline(file, createGunzip({ chunkSize: 1 << 16 }), () => undefined);
    else if (isZstd(start)) input = unpackZstd(file, options);
    const withLineFeeds = lineEndConverter();
    let toUtf8: Converter | undefined;
    for await (let bytes of input) {
      bytesRead = file.bytesRead;
      if (!toUtf8) {
        const { encoding, markLength } = encodingOf(bytes, options);
        toUtf8 = utf8Converter(encoding);
        bytes = bytes.subarray(markLength);
      }
      yield { bytes: withLineFeeds(toUtf8(bytes)), bytesRead };
    }
    if (toUtf8) yield { bytes: withLineFeeds(toUtf8(undefined)), bytesRead: file.bytesRead };
  } catch (error) {
    if (error instanceof TreemillError) throw error;
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_"))
      throw tableError(options, `${systemMessageOf(error)}.`);
    const place = bytesRead > 0 ? `near byte ${grouped(bytesRead)}` : "near its start";
    throw tableError(options, `its gzip data is cut short or damaged ${place} (${messageOf(error)}). Copy it again.`);
  } finally {
    await handle?.close();
  }
}

/** The first `size` bytes or a few more. */
export async function textStart(options: TableOptions, size: number): Promise<Buffer> {
  const parts: Buffer[] = [];
  let length = 0;
  for await (const { bytes } of textChunks(options)) {
    parts.push(bytes);
    length += bytes.length;
    if (length >= size) break;
  }
  return Buffer.concat(parts);
}

function encodingOf(start: Buffer, options: TableOptions): { encoding: string; markLength: number } {
  const otherKind = otherKindOfFile(start);
  if (otherKind) throw tableError(options, otherKind);
  const text = start.toString("latin1", 0, 8);
  const marked = Object.entries(byteOrderMarks).find(([, mark]) => text.startsWith(mark));
  if (marked) return { encoding: marked[0], markLength: marked[1].length };

  const { encoding } = new TextDecoder(options.encoding);
  const looksWide = encoding.startsWith("utf-16") ? start.includes(0) : text.includes("\0");
  if (looksWide === encoding.startsWith("utf-16")) return { encoding, markLength: 0 };
  throw tableError(
    options,
    looksWide
      ? `it holds NUL characters, so it is binary or not ${encoding}. For UTF-16 text, set \`encoding\`.`
      : `it is not ${encoding}. Set \`encoding\`.`,
  );
}

function utf8Converter(encoding: string): Converter {
  if (encoding === "utf-8") return (bytes) => bytes ?? NO_BYTES;
  const lenient = new TextDecoder(encoding, { ignoreBOM: true });
  const strict = new TextDecoder(encoding, { fatal: true });
  // UTF-16 and GB 18030 can spell U+FFFD. It is taken as written until the file shows its first invalid byte.
  let isValid = true;
  return (bytes) => {
    const stream = bytes !== undefined;
    const text = lenient.decode(bytes, { stream });
    try {
      if (isValid) strict.decode(bytes, { stream });
    } catch {
      isValid = false;
    }
    if (isValid) return Buffer.from(text);
    const parts = text.split(REPLACEMENT_CHARACTER).flatMap((part) => [NEVER_IN_UTF8, Buffer.from(part)]);
    return Buffer.concat(parts.slice(1));
  };
}

function lineEndConverter(): (bytes: Buffer) => Buffer {
  let isAfterReturn = false;
  return (bytes) => {
    if (bytes.length === 0 || (!isAfterReturn && !bytes.includes(CARRIAGE_RETURN))) return bytes;
    // Latin-1 keeps every byte as it is.
    const text = bytes.toString("latin1");
    const rest = isAfterReturn && text.startsWith("\n") ? text.slice(1) : text;
    isAfterReturn = text.endsWith("\r");
    return Buffer.from(rest.replace(/\r\n?/g, "\n"), "latin1");
  };
}
