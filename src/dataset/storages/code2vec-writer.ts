// Which tokens and paths are the most frequent is known only at the end. So contexts wait in a working file under
// provisional numbers, and are written out in a second pass.
import { ByteTable, type ByteEntries } from "../../core/byte-table.js";
import { ByteWriter, COMMA, int32sOf, NEWLINE, SPACE } from "../../core/bytes.js";
import type { Tally } from "../../core/counting.js";
import type { Sequences } from "../../core/sequence-table.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput, WorkFile } from "../staged-files.js";
import type { Chunk, Writer } from "../storage.js";
import { NODE_TYPES, PATHS, Renumbering, TOKENS } from "../vocabulary.js";
import { Frequencies, ranksOf } from "./frequencies.js";
import { into, intoBytes, type Words } from "./local-words.js";
import { PATH_CONTEXTS_FILE } from "./path-storage.js";
import { SavedNames } from "./saved-names.js";
import { VocabularyWriter } from "./vocabulary-writer.js";

export const [UP, TOP, DOWN] = [0, 1, 2];
export const DIRECTIONS = ["UP", "TOP", "DOWN"];

// In the table of paths a step takes seven bits a byte, lowest first. This bit says that another byte follows.
const MORE = 0x80;
const MOST_STEP_BYTES = 5;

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

/** A chunk, under provisional numbers. */
interface Waiting {
  readonly holdout: Holdout;
  readonly labels: readonly string[];
  readonly numbers: Int32Array;
}

/** The provisional numbers of what is kept, the most frequent first. */
interface Ranking {
  readonly tokens: Int32Array;
  readonly paths: Int32Array;
}

interface Saved {
  readonly tokens: ByteEntries;
  readonly paths: ByteEntries;
  readonly types: string[];
  readonly steps: number[];
  /** In the first checkpoint after it is known, and in no other. */
  readonly ranking: Ranking | undefined;
  readonly chunksWaiting: number;
  readonly chunksWritten: number;
  readonly pages: Tally;
}

export class IdWriter implements Writer<PathWords, Saved> {
  private readonly tokens = new ByteTable();
  private readonly paths = new ByteTable();
  private readonly types = new SavedNames();
  /** In the order in which paths.csv first names them. */
  private readonly steps = new SavedNames<number>();
  private readonly waiting: WorkFile<Waiting>;
  private readonly vocabularies: VocabularyWriter;
  private readonly path = new ByteWriter();
  private frequencies = noFrequencies();
  private chunksWaiting = 0;
  private chunksWritten = 0;
  /** Those from before a stop. Frequencies change with every chunk, so they are counted again and never saved. */
  private chunksUncounted = 0;
  private ranking?: Ranking;
  private unsavedRanking?: Ranking;

  constructor(
    private readonly limits: Limits,
    private readonly output: StorageOutput,
  ) {
    this.waiting = output.workFile("contexts");
    this.vocabularies = new VocabularyWriter(output);
  }

  write({ bytes, dictionary }: Chunk<PathWords>, holdout: Holdout): void {
    const chunk = { holdout, labels: dictionary.labels, numbers: int32sOf(bytes) };
    renumber(chunk.numbers, intoBytes(this.tokens, dictionary.tokens), this.pathIds(dictionary));
    this.count(chunk);
    this.waiting.append(chunk);
    this.chunksWaiting++;
  }

  async finish(): Promise<void> {
    const ranking = this.ranking ?? (await this.rank());
    await this.writeContexts(ranking);

    const { vocabularies, steps, types } = this;
    const { tokens, paths } = ranking;
    const stepIds = new Renumbering((step) => steps.intern(step));
    await vocabularies.write(TOKENS, tokens.length, (place, out) => this.tokens.copy(tokens[place], out));
    await vocabularies.write(PATHS, paths.length, (place, out) => this.spellPath(paths[place], stepIds, out));
    const stepNames = steps.names.map((step) => `${types.names[step >> 2]} ${DIRECTIONS[step & 3]}`);
    await vocabularies.writeList(NODE_TYPES, stepNames);
  }

  save(): Saved {
    const ranking = this.unsavedRanking;
    this.unsavedRanking = undefined;
    return {
      tokens: this.tokens.save(),
      paths: this.paths.save(),
      types: this.types.save(),
      steps: this.steps.save(),
      ranking,
      chunksWaiting: this.chunksWaiting,
      chunksWritten: this.chunksWritten,
      pages: this.vocabularies.pages,
    };
  }

  restore(saved: Saved): void {
    this.tokens.restore(saved.tokens);
    this.paths.restore(saved.paths);
    this.types.restore(saved.types);
    this.steps.restore(saved.steps);
    this.ranking ??= saved.ranking;
    this.chunksUncounted = this.chunksWaiting = saved.chunksWaiting;
    this.chunksWritten = saved.chunksWritten;
    this.vocabularies.pages = saved.pages;
  }

  private pathIds({ types, paths: { items, bounds } }: PathWords): Renumbering {
    const typeIds = into(this.types, types);
    return new Renumbering((path) => {
      this.path.reserve(MOST_STEP_BYTES * (bounds[path + 1] - bounds[path]));
      const { bytes } = this.path;
      let length = 0;
      for (let at = bounds[path]; at < bounds[path + 1]; at++) {
        let step = orient(typeIds.of(items[at] >> 2), items[at] & 3);
        for (; step >= MORE; step >>= 7) bytes[length++] = step | MORE;
        bytes[length++] = step;
      }
      return this.paths.intern(bytes, 0, length);
    });
  }

  private spellPath(id: number, stepIds: Renumbering, out: ByteWriter): void {
    const { path } = this;
    this.paths.copy(id, path);
    for (let at = 0, step = 0, shift = 0; at < path.length; at++) {
      step |= (path.bytes[at] & ~MORE) << shift;
      shift += 7;
      if (path.bytes[at] >= MORE) continue;
      out.decimal(stepIds.of(step) + 1);
      if (at + 1 < path.length) out.byte(SPACE);
      step = shift = 0;
    }
    path.length = 0;
  }

  private count({ holdout, numbers }: Waiting): void {
    if (holdout !== "train" && holdout !== "data") return;
    const { tokens, paths } = this.frequencies;
    for (let at = 0; at < numbers.length;) {
      const end = at + 2 + 3 * numbers[at + 1];
      for (at += 2; at < end; at += 3) {
        tokens.add(numbers[at]);
        paths.add(numbers[at + 1]);
        tokens.add(numbers[at + 2]);
      }
    }
  }

  private async rank(): Promise<Ranking> {
    for (const chunk of this.chunksUncounted > 0 ? this.waiting.read() : []) {
      this.count(chunk);
      await this.output.checkpoint();
      if (--this.chunksUncounted === 0) break;
    }
    const tokens = this.frequencies.tokens.rank(this.tokens.count, this.limits.maxTokens);
    const paths = this.frequencies.paths.rank(this.paths.count, this.limits.maxPaths);
    this.frequencies = noFrequencies();
    return (this.unsavedRanking = { tokens, paths });
  }

  private async writeContexts({ tokens, paths }: Ranking): Promise<void> {
    const tokenIds = ranksOf(tokens, this.tokens.count);
    const pathIds = ranksOf(paths, this.paths.count);
    const out = new ByteWriter();
    for (const chunk of this.waiting.read(this.chunksWritten)) {
      writeLines(chunk, tokenIds, pathIds, out);
      this.output.append(`${chunk.holdout}/${PATH_CONTEXTS_FILE}`, out.drain());
      this.chunksWritten++;
      await this.output.checkpoint();
    }
  }
}

function noFrequencies(): Record<keyof Ranking, Frequencies> {
  return { tokens: new Frequencies(), paths: new Frequencies() };
}

function renumber(numbers: Int32Array, tokenIds: Renumbering, pathIds: Renumbering): void {
  for (let at = 0; at < numbers.length;) {
    const end = at + 2 + 3 * numbers[at + 1];
    for (at += 2; at < end; at += 3) {
      numbers[at] = tokenIds.of(numbers[at]);
      numbers[at + 1] = pathIds.of(numbers[at + 1]);
      numbers[at + 2] = tokenIds.of(numbers[at + 2]);
    }
  }
}

function writeLines({ numbers, labels }: Waiting, tokenIds: Int32Array, pathIds: Int32Array, out: ByteWriter): void {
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
