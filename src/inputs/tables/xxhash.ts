// XXH64 with a seed of 0, over bytes that come in pieces. It is zstd's checksum, which fzstd passes over.

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;

export class Xxh64 {
  private readonly lanes = BigUint64Array.of(PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1);
  /** Less than a stripe. */
  private rest = Buffer.alloc(0);
  private length = 0;

  add(piece: Uint8Array): void {
    const bytes = Buffer.concat([this.rest, piece]);
    const whole = bytes.length - (bytes.length % STRIPE_BYTES);
    const words = new BigUint64Array(whole / 8);
    bytes.copy(new Uint8Array(words.buffer));
    mixWords(this.lanes, words);
    this.rest = bytes.subarray(whole);
    this.length += piece.length;
  }

  digest(): bigint {
    const { lanes, rest, length } = this;
    let hash = PRIME_5;
    if (length >= STRIPE_BYTES) {
      hash = [1n, 7n, 12n, 18n].reduce((sum, bits, lane) => sum + rotate(lanes[lane], bits), 0n);
      for (const lane of lanes) hash = (hash ^ round(0n, lane)) * PRIME_1 + PRIME_4;
    }
    hash += BigInt(length);
    let at = 0;
    for (; at + 8 <= rest.length; at += 8)
      hash = rotate(hash ^ round(0n, rest.readBigUInt64LE(at)), 27n) * PRIME_1 + PRIME_4;
    for (; at + 4 <= rest.length; at += 4)
      hash = rotate(hash ^ (BigInt(rest.readUInt32LE(at)) * PRIME_1), 23n) * PRIME_2 + PRIME_3;
    for (; at < rest.length; at++) hash = rotate(hash ^ (BigInt(rest[at]) * PRIME_5), 11n) * PRIME_1;
    return fold(fold(fold(hash, 33n) * PRIME_2, 29n) * PRIME_3, 32n);
  }
}

/** `round`, spelled out: with constant shifts and every step cut to 64 bits, V8 keeps the numbers in registers. */
function mixWords(lanes: BigUint64Array, words: BigUint64Array): void {
  for (let at = 0; at < words.length; at++) {
    const sum = BigInt.asUintN(64, lanes[at & 3] + BigInt.asUintN(64, words[at] * PRIME_2));
    lanes[at & 3] = BigInt.asUintN(64, BigInt.asUintN(64, (sum << 31n) | (sum >> 33n)) * PRIME_1);
  }
}

function round(lane: bigint, word: bigint): bigint {
  return rotate(lane + word * PRIME_2, 31n) * PRIME_1;
}

function rotate(value: bigint, bits: bigint): bigint {
  const word = BigInt.asUintN(64, value);
  return BigInt.asUintN(64, (word << bits) | (word >> (64n - bits)));
}

function fold(value: bigint, bits: bigint): bigint {
  const word = BigInt.asUintN(64, value);
  return word ^ (word >> bits);
}
