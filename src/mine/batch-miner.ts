import { ByteWriter, NEWLINE } from "../core/bytes.js";
import { count } from "../core/counting.js";
import { SkipError, TreemillError } from "../core/errors.js";
import { emptyCounts, type Counts } from "../dataset/manifest.js";
import { metadataOf, type Skipped } from "../dataset/metadata.js";
import type { Sample } from "../dataset/sample.js";
import type { Chunk, Encoder } from "../dataset/storage.js";
import type { Parser } from "../parsers/parser.js";
import { findParser } from "../parsers/registry.js";
import { TokenTable } from "../tree/token-table.js";
import type { Batch } from "./batches.js";
import type { Settings } from "./config/types.js";
import { parseFile, type ParsedFile } from "./parsed-file.js";
import { emptyRoll, enrol, type Roll } from "./roll.js";
import { Sampler, type Candidate, type SamplerSetup } from "./sampler.js";
import type { Source } from "./sources/find-sources.js";
import { stepFailure, type Steps } from "./steps.js";

export interface MinedBatch {
  /** One for each storage. */
  readonly chunks: readonly Chunk[];
  /** The lines of metadata.jsonl. */
  readonly metadata: Uint8Array;
  readonly skipped: readonly Skipped[];
  readonly counts: Counts;
  readonly parserVersion: string;
  /** Where it was asked for. */
  readonly roll?: Roll;
}

// Past this, a worker forgets its tokens, so that memory does not grow with the corpus.
const MAX_TOKEN_TABLE_BYTES = 6_000_000;

/** What a worker keeps from one batch to the next. */
export class BatchMiner {
  private readonly parsers = new Map<string, Parser>();
  private tokens: TokenTable;

  constructor(
    private readonly settings: Settings,
    private readonly steps: Steps,
    private readonly keepsRoll = false,
  ) {
    this.tokens = new TokenTable(settings.normalization);
  }

  /** Encodes into `memory`, a buffer for the metadata and one for each storage, or into larger ones where they are too small. */
  async mine({ language, files }: Batch, memory: readonly SharedArrayBuffer[]): Promise<MinedBatch> {
    const { settings, steps } = this;
    const parser =
      this.parsers.get(language) ??
      (await findParser(settings.parser.name, language, settings.parser).open(language, settings.parser));
    this.parsers.set(language, parser);
    if (this.tokens.weight > MAX_TOKEN_TABLE_BYTES) this.tokens = new TokenTable(settings.normalization);

    const [metadata, ...outputs] = Array.from(memory, (buffer) => new ByteWriter(buffer));
    const roll = this.keepsRoll ? emptyRoll() : undefined;
    const ledger = new BatchLedger({ settings, steps, tokens: this.tokens }, metadata, outputs, roll);
    for (const source of files) {
      let parsed: ParsedFile;
      try {
        parsed = await parseFile(source.file, parser, settings);
      } catch (error) {
        ledger.skipFile(source, error);
        continue;
      }
      ledger.addFile(source, parsed);
    }
    return { ...ledger.finish(), parserVersion: parser.version, roll };
  }

  async close(): Promise<void> {
    await Promise.all([...this.parsers.values()].map((parser) => parser.close()));
  }
}

/** Collects one batch. Every file and candidate that enters is either written or counted under a reason. */
class BatchLedger {
  private readonly counts = emptyCounts();
  private readonly skipped: Skipped[] = [];
  private readonly drops: string[] = [];
  private readonly encoders: readonly Encoder<unknown>[];
  private readonly ends: readonly number[][];

  constructor(
    private readonly setup: SamplerSetup,
    private readonly metadata: ByteWriter,
    private readonly outputs: readonly ByteWriter[],
    private readonly roll: Roll | undefined,
  ) {
    const { seed, limits } = setup.settings;
    const context = { seed, maxPathContexts: limits.maxPathContexts };
    this.encoders = Array.from(setup.steps.storages, ({ step, options }) => step.encoder(options, context));
    this.ends = Array.from(outputs, () => []);
  }

  skipFile({ path }: Source, error: unknown): void {
    if (!(error instanceof SkipError)) throw error;
    if (error.reason === "syntax error") this.failIfAsked(path, error.message);
    this.counts.files.found++;
    count(this.counts.files.skipped, error.reason);
    this.skipped.push({ path, reason: error.reason, message: error.message });
  }

  addFile(source: Source, parsed: ParsedFile): void {
    const { files } = this.counts;
    const syntaxError = parsed.syntaxErrorIn(0);
    files.found++;
    if (syntaxError) this.listAsPartlyParsed(source, parsed.encodingErrorIn(0) ?? syntaxError);
    else files.parsed++;

    const sampler = new Sampler(this.setup, source, parsed);
    for (const candidate of sampler.candidates()) this.addCandidate(source, sampler, candidate);
  }

  finish(): Omit<MinedBatch, "parserVersion"> {
    for (const reason of this.drops) count(this.counts.samples.dropped, reason);
    const chunks = this.encoders.map((encoder, at) => ({
      bytes: this.outputs[at].drain(),
      ends: this.ends[at],
      dictionary: encoder.dictionary?.(),
    }));
    return { chunks, metadata: this.metadata.drain(), skipped: this.skipped, counts: this.counts };
  }

  private addCandidate({ path }: Source, sampler: Sampler, candidate: Candidate): void {
    const { samples } = this.counts;
    samples.found++;
    try {
      const sample = sampler.sample(candidate);
      if ("drop" in sample) {
        this.drops.push(sample.drop);
        this.roll?.dropped.set(candidate.id, sample.drop);
      } else {
        this.store(sample);
        if (this.roll) enrol(this.roll, sample);
      }
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      count(samples.skipped, error.reason);
      this.skipped.push({ path, id: candidate.id, reason: error.reason, message: error.message });
    }
  }

  private failIfAsked(path: string, problem: string): void {
    if (this.setup.settings.parser.onSyntaxError === "fail") {
      throw new TreemillError(`${path}, ${problem}. Mend the file, or set parser.onSyntaxError to skip or keep.`);
    }
  }

  private listAsPartlyParsed({ path }: Source, problem: string): void {
    this.failIfAsked(path, problem);
    this.counts.files.partlyParsed++;
    this.skipped.push({ path, reason: "partly parsed", message: problem });
  }

  /** Into every storage or into none, so that line N is the same sample in all of them. */
  private store(sample: Sample): void {
    const { encoders, outputs, ends } = this;
    for (let at = 0; at < encoders.length; at++) {
      try {
        encoders[at].encode(sample, outputs[at]);
      } catch (error) {
        outputs.forEach((output, storage) => (output.length = ends[storage].at(-1) ?? 0));
        throw stepFailure(this.setup.steps.storages[at].step, sample.id, error);
      }
    }
    for (let at = 0; at < encoders.length; at++) ends[at].push(outputs[at].length);
    this.metadata.text(JSON.stringify(metadataOf(sample)));
    this.metadata.byte(NEWLINE);
    this.counts.samples.written++;
  }
}
