// As much of Python's pickle format, protocol 2, as the trainers' dictionaries need. `pickletools` documents the opcodes.

const PROTOCOL_2 = Buffer.of(0x80, 2);
const EMPTY_DICT = Buffer.from("}");
const SETITEM = Buffer.from("s");
const STOP = Buffer.from(".");
const COUNTER = Buffer.from("ccollections\nCounter\n");
const CALL_WITH_ONE = Buffer.of(0x85, 0x52);
const BINUNICODE = 0x58;
const BININT = 0x4a;
const LONG1 = 0x8a;

/** The pieces of a pickle for each count or dictionary of counts. Each `pickle.load` reads one. */
export function* pickle(...values: (number | ReadonlyMap<string, number>)[]): Generator<Buffer> {
  for (const value of values) {
    yield PROTOCOL_2;
    if (typeof value === "number") yield integer(value);
    else yield* dictionary(value);
    yield STOP;
  }
}

/** The pieces of one pickle: a dictionary of `collections.Counter`s. */
export function* pickleCounters(counters: Readonly<Record<string, ReadonlyMap<string, number>>>): Generator<Buffer> {
  yield* [PROTOCOL_2, EMPTY_DICT];
  for (const [name, counts] of Object.entries(counters)) {
    yield* [text(name), COUNTER];
    yield* dictionary(counts);
    yield* [CALL_WITH_ONE, SETITEM];
  }
  yield STOP;
}

/** Whether `pickleCounters` wrote these bytes, with this counter first. */
export function startsCounters(bytes: Buffer, name: string): boolean {
  const start = Buffer.concat([PROTOCOL_2, EMPTY_DICT, text(name), COUNTER]);
  return start.equals(bytes.subarray(0, start.length));
}

function* dictionary(counts: ReadonlyMap<string, number>): Generator<Buffer> {
  yield EMPTY_DICT;
  for (const [word, count] of counts) yield Buffer.concat([text(word), integer(count), SETITEM]);
}

/** Whether `pickle` wrote these bytes for a dictionary. Python's pickler has a memo opcode before the first key. */
export function isPickledDictionary(bytes: Buffer): boolean {
  const start = Buffer.concat([PROTOCOL_2, EMPTY_DICT, Buffer.of(BINUNICODE)]);
  return start.equals(bytes.subarray(0, start.length));
}

function text(value: string): Buffer {
  const bytes = Buffer.alloc(5 + Buffer.byteLength(value), BINUNICODE);
  bytes.writeUInt32LE(bytes.write(value, 5), 1);
  return bytes;
}

function integer(value: number): Buffer {
  const isSmall = value < 2 ** 31;
  const bytes = Buffer.alloc(isSmall ? 5 : 10, isSmall ? BININT : LONG1);
  if (isSmall) bytes.writeInt32LE(value, 1);
  else bytes.writeBigInt64LE(BigInt(value), bytes.writeUInt8(8, 1));
  return bytes;
}
