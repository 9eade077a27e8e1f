// Which tokens and paths are the most frequent is known only at the end. So contexts wait in a working file with
// provisional ids, and are written out in a second pass.
import type { ByteEntries } from "../../core/byte-table.js";
import { ByteWriter, int32sOf, SPACE } from "../../core/bytes.js";
import type { Sequences } from "../../core/sequence-table.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput, WorkFile } from "../storage-output.js";
import type { Chunk, Writer } from "../storage.js";
import { NODE_TYPES, PATHS, Renumbering, TOKENS } from "../vocabulary.js";
import {
  countUses,
  narrowed,
  writeLines,
  type TokensAndPaths,
  type UseCounts,
  type PendingChunk,
} from "./code2vec-contexts.js";
import type { Words } from "./local-words.js";
import { PATH_CONTEXTS_FILE } from "./path-lines.js";
import { RankedTable } from "./ranked-table.js";
import { SavedNames, VocabularyWriter, type SavedVocabularies } from "./vocabulary-writer.js";

export const [UP, TOP, DOWN] = [0, 1, 2];
export const DIRECTIONS = ["UP", "TOP", "DOWN"];

// In the table of paths a step takes seven bits a byte, lowest first. This bit says that another byte follows.
const MORE = 0x80;
const MOST_STEP_BYTES = 5;

/** A step of a path: a type and a direction in one number. */
export function packStep(type: number, direction: number): number {
  return (type << 2) | direction;
}

export interface PathWords extends Words {
  readonly paths: Sequences;
}

interface VocabularyLimits {
  readonly maxTokens: number | null;
  readonly maxPaths: number | null;
}

/** The provisional ids of what is kept, the most frequent first. */
type RankedIds = TokensAndPaths<Int32Array>;

interface IdWriterState extends SavedVocabularies {
  readonly tokens: ByteEntries;
  readonly paths: ByteEntries;
  readonly steps: number[];
  /** Saved only once, in the first checkpoint after it is known. */
  readonly ranking: RankedIds | undefined;
  readonly chunksWaiting: number;
  readonly chunksWritten: number;
}

export class IdWriter implements Writer<PathWords, IdWriterState> {
  private readonly tokens = new RankedTable();
  private readonly paths = new RankedTable();
  /** In the order in which paths.csv first names them. */
  private readonly steps = new SavedNames<number>();
  private readonly waiting: WorkFile<PendingChunk>;
  private readonly vocabularies: VocabularyWriter;
  private readonly packed = new ByteWriter();
  private chunksWaiting = 0;
  private chunksWritten = 0;
  /** The chunks from before a resume. Frequencies change with every chunk, so they are never saved, but counted again. */
  private chunksUncounted = 0;
  private ranking?: RankedIds;
  private unsavedRanking?: RankedIds;

  constructor(
    private readonly limits: VocabularyLimits,
    private readonly output: StorageOutput,
  ) {
    this.waiting = output.workFile("contexts");
    this.vocabularies = new VocabularyWriter(output);
  }

  write({ bytes, dictionary }: Chunk<PathWords>, holdout: Holdout): void {
    const numbers = narrowed(int32sOf(bytes));
    const uses = countUses(numbers, dictionary.tokens.length, dictionary.paths.bounds.length - 1);
    const typeIds = Int32Array.from(dictionary.types, (type) => this.vocabularies.types.intern(type));
    const usedTokens = packTexts(dictionary.tokens, uses.tokens.used, this.packed);
    const tokens = uses.tokens.scatter(this.tokens.internAll(usedTokens));
    const usedPaths = packPaths(dictionary.paths, uses.paths.used, typeIds, this.packed);
    const paths = uses.paths.scatter(this.paths.internAll(usedPaths));
    const chunk = { holdout, labels: dictionary.labels, numbers, tokens, paths };
    this.count(chunk, uses);
    this.waiting.append(chunk);
    this.chunksWaiting++;
  }

  async finish(): Promise<void> {
    const ranking = this.ranking ?? (await this.rank());
    await this.writeContexts(ranking);

    const { vocabularies, steps } = this;
    const { tokens, paths } = ranking;
    const stepIds = new Renumbering((step) => steps.intern(step));
    await vocabularies.write(TOKENS, tokens.length, (place, out) => this.tokens.copy(tokens[place], out));
    await vocabularies.write(PATHS, paths.length, (place, out) => this.spellPath(paths[place], stepIds, out));
    const stepNames = steps.names.map((step) => `${vocabularies.types.names[step >> 2]} ${DIRECTIONS[step & 3]}`);
    await vocabularies.writeList(NODE_TYPES, stepNames);
  }

  save(): IdWriterState {
    const ranking = this.unsavedRanking;
    this.unsavedRanking = undefined;
    return {
      tokens: this.tokens.save(),
      paths: this.paths.save(),
      steps: this.steps.save(),
      ranking,
      chunksWaiting: this.chunksWaiting,
      chunksWritten: this.chunksWritten,
      ...this.vocabularies.save(),
    };
  }

  restore(saved: IdWriterState): void {
    this.tokens.restore(saved.tokens);
    this.paths.restore(saved.paths);
    this.steps.restore(saved.steps);
    this.ranking ??= saved.ranking;
    this.chunksUncounted = this.chunksWaiting = saved.chunksWaiting;
    this.chunksWritten = saved.chunksWritten;
    this.vocabularies.restore(saved);
  }

  private spellPath(id: number, stepIds: Renumbering, out: ByteWriter): void {
    const path = this.packed;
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

  private count({ holdout, tokens, paths }: PendingChunk, uses: TokensAndPaths<UseCounts>): void {
    if (holdout !== "train" && holdout !== "data") return;
    this.tokens.addUses(tokens, uses.tokens.counts);
    this.paths.addUses(paths, uses.paths.counts);
  }

  private async rank(): Promise<RankedIds> {
    for (const chunk of this.chunksUncounted > 0 ? this.waiting.read() : []) {
      this.count(chunk, countUses(chunk.numbers, chunk.tokens.length, chunk.paths.length));
      await this.output.checkpoint();
      if (--this.chunksUncounted === 0) break;
    }
    const tokens = this.tokens.rank(this.limits.maxTokens);
    const paths = this.paths.rank(this.limits.maxPaths);
    return (this.unsavedRanking = { tokens, paths });
  }

  private async writeContexts({ tokens, paths }: RankedIds): Promise<void> {
    const ids = { tokens: this.tokens.ranksOf(tokens), paths: this.paths.ranksOf(paths) };
    const out = new ByteWriter();
    for (const chunk of this.waiting.read(this.chunksWritten)) {
      writeLines(chunk, ids, out);
      this.output.append(`${chunk.holdout}/${PATH_CONTEXTS_FILE}`, out.drain());
      this.chunksWritten++;
      await this.output.checkpoint();
    }
  }
}

function packTexts(texts: readonly string[], used: Int32Array, out: ByteWriter): ByteEntries {
  const lengths = used.map((id) => {
    const start = out.length;
    out.text(texts[id]);
    return out.length - start;
  });
  return { bytes: out.drain(), lengths };
}

function packPaths({ items, bounds }: Sequences, used: Int32Array, typeIds: Int32Array, out: ByteWriter): ByteEntries {
  out.reserve(MOST_STEP_BYTES * items.length);
  const { bytes } = out;
  const lengths = new Int32Array(used.length);
  let to = 0;
  for (let place = 0; place < used.length; place++) {
    const start = to;
    const end = bounds[used[place] + 1];
    for (let at = bounds[used[place]]; at < end; at++) {
      let step = packStep(typeIds[items[at] >> 2], items[at] & 3);
      for (; step >= MORE; step >>= 7) bytes[to++] = step | MORE;
      bytes[to++] = step;
    }
    lengths[place] = to - start;
  }
  return { bytes: bytes.subarray(0, to), lengths };
}
