// Which tokens and paths are the most frequent is known only at the end. So contexts wait in a working file under
// provisional numbers, and are written out in a second pass.
import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import { ByteWriter, COMMA, int32sOf, NEWLINE, SPACE } from "../../core/bytes.js";
import { withRoom } from "../../core/int-arrays.js";
import { NameTable } from "../../core/name-table.js";
import { SequenceTable, type Sequences } from "../../core/sequence-table.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput } from "../staged-files.js";
import type { Chunk, Writer } from "../storage.js";
import { NODE_TYPES, PATHS, Renumbering, TOKENS, writeVocabulary } from "../vocabulary.js";
import { into, type Words } from "./local-words.js";
import { PATH_CONTEXTS_FILE } from "./path-storage.js";

export const [UP, TOP, DOWN] = [0, 1, 2];
export const DIRECTIONS = ["UP", "TOP", "DOWN"];

/** A step of a path: a type and a direction in one number. */
export function orient(type: number, direction: number): number {
  return (type << 2) | direction;
}

export interface PathWords extends Words {
  readonly paths: Sequences;
}

interface Limits {
  readonly maxTokens: number | null;
  readonly maxPaths: number | null;
}

/** How often each number occurs in training. */
class Frequencies {
  private counts: Int32Array = new Int32Array(1024);

  add(id: number): void {
    this.counts = withRoom(this.counts, id + 1);
    if (this.counts[id] < 2 ** 31 - 1) this.counts[id]++;
  }

  /** `kept` is most frequent first. `finalIds` maps the other way, to ids from 1, or to 0 for what is not kept. */
  rank(total: number, limit: number | null): { kept: Int32Array; finalIds: Int32Array } {
    const counts = withRoom(this.counts, total);
    const all = new Int32Array(total).map((_, id) => id);
    const ranked = all.sort((one, other) => counts[other] - counts[one] || one - other);
    const kept = limit === null ? ranked : ranked.subarray(0, limit).filter((id) => counts[id] > 0);
    const finalIds = new Int32Array(total);
    kept.forEach((id, rank) => (finalIds[id] = rank + 1));
    return { kept, finalIds };
  }
}

export class IdWriter implements Writer<PathWords> {
  private readonly tokens = new NameTable();
  private readonly types = new NameTable();
  private readonly paths = new SequenceTable();
  private readonly tokenFrequencies = new Frequencies();
  private readonly pathFrequencies = new Frequencies();
  private readonly waitingFile: string;
  private readonly waiting: { holdout: Holdout; labelBytes: number; numberBytes: number }[] = [];

  constructor(
    private readonly limits: Limits,
    private readonly output: StorageOutput,
  ) {
    this.waitingFile = output.scratchPath();
  }

  write({ bytes, dictionary }: Chunk<PathWords>, holdout: Holdout): void {
    const tokenIds = into(this.tokens, dictionary.tokens);
    const pathIds = this.renumberPaths(dictionary);
    const isCounted = holdout === "train" || holdout === "data";
    const numbers = int32sOf(bytes);
    for (let at = 0; at < numbers.length;) {
      const end = at + 2 + 3 * numbers[at + 1];
      for (at += 2; at < end; at += 3) {
        numbers[at] = tokenIds.of(numbers[at]);
        numbers[at + 1] = pathIds.of(numbers[at + 1]);
        numbers[at + 2] = tokenIds.of(numbers[at + 2]);
        if (!isCounted) continue;
        this.tokenFrequencies.add(numbers[at]);
        this.pathFrequencies.add(numbers[at + 1]);
        this.tokenFrequencies.add(numbers[at + 2]);
      }
    }
    const labels = Buffer.from(dictionary.labels.join(" "));
    appendFileSync(this.waitingFile, bytes);
    appendFileSync(this.waitingFile, labels);
    this.waiting.push({ holdout, labelBytes: labels.length, numberBytes: bytes.length });
  }

  async finish(): Promise<void> {
    const tokens = this.tokenFrequencies.rank(this.tokens.names.length, this.limits.maxTokens);
    const paths = this.pathFrequencies.rank(this.paths.count, this.limits.maxPaths);
    const out = new ByteWriter();
    const descriptor = openSync(this.waitingFile, "r");
    try {
      for (const { holdout, labelBytes, numberBytes } of this.waiting) {
        const bytes = Buffer.allocUnsafeSlow(numberBytes + labelBytes);
        readSync(descriptor, bytes);
        const labels = bytes.toString("utf8", numberBytes).split(" ");
        writeLines(int32sOf(bytes.subarray(0, numberBytes)), labels, tokens.finalIds, paths.finalIds, out);
        this.output.append(`${holdout}/${PATH_CONTEXTS_FILE}`, out.drain());
      }
    } finally {
      closeSync(descriptor);
    }

    const stepNames: string[] = [];
    const stepIds = new Renumbering((step) => stepNames.push(`${this.types.names[step >> 2]} ${DIRECTIONS[step & 3]}`));
    await writeVocabulary(
      this.output,
      TOKENS,
      Array.from(tokens.kept, (id) => this.tokens.names[id]),
    );
    await writeVocabulary(this.output, PATHS, this.spellPaths(paths.kept, stepIds));
    await writeVocabulary(this.output, NODE_TYPES, stepNames);
  }

  private renumberPaths({ types, paths: { items, bounds } }: PathWords): Renumbering {
    const typeIds = into(this.types, types);
    let steps: Int32Array = new Int32Array(16);
    return new Renumbering((path) => {
      const length = bounds[path + 1] - bounds[path];
      steps = withRoom(steps, length);
      for (let at = 0; at < length; at++) {
        const step = items[bounds[path] + at];
        steps[at] = orient(typeIds.of(step >> 2), step & 3);
      }
      return this.paths.intern(steps, length);
    });
  }

  private *spellPaths(kept: Int32Array, stepIds: Renumbering): Generator<string> {
    for (const path of kept) {
      const steps = this.paths.get(path);
      let spelling = String(stepIds.of(steps[0]));
      for (let at = 1; at < steps.length; at++) spelling += ` ${stepIds.of(steps[at])}`;
      yield spelling;
    }
  }
}

function writeLines(
  numbers: Int32Array,
  labels: string[],
  tokenIds: Int32Array,
  pathIds: Int32Array,
  out: ByteWriter,
): void {
  for (let at = 0; at < numbers.length;) {
    out.text(labels[numbers[at]]);
    const end = at + 2 + 3 * numbers[at + 1];
    for (at += 2; at < end; at += 3) {
      const left = tokenIds[numbers[at]];
      const path = pathIds[numbers[at + 1]];
      const right = tokenIds[numbers[at + 2]];
      if (left === 0 || path === 0 || right === 0) continue;
      out.byte(SPACE);
      out.decimal(left);
      out.byte(COMMA);
      out.decimal(path);
      out.byte(COMMA);
      out.decimal(right);
    }
    out.byte(NEWLINE);
  }
}
