import { NEWLINE, ByteWriter } from "../core/bytes.js";
import { count } from "../core/counting.js";
import { SkipError, TreemillError } from "../core/errors.js";
import { emptyCounts, type Counts } from "../dataset/manifest.js";
import { metadataOf, PARTLY_PARSED, asSkipped, type Skipped } from "../dataset/metadata.js";
import type { Sample } from "../dataset/sample.js";
import type { Chunk, Encoder } from "../dataset/storage.js";
import { isLeftOut } from "../inputs/left-out/kinds.js";
import type { Source } from "../inputs/source.js";
import { escapeLabel } from "../tree/escape.js";
import { countOutcome, WRITTEN, type CountsByClass } from "./class-counter.js";
import type { CodeFragment } from "./fragments.js";
import type { ParsedFile } from "./parsed-file.js";
import type { Fingerprints } from "./resume/fingerprints.js";
import { countSample, emptyStats, type SampleStats } from "./sample-stats.js";
import { Sampler, type SamplerSetup } from "./sampler.js";
import { SampleIndexer, type SampleIndex } from "./split/sample-index.js";
import { stepFailure } from "./steps.js";

/** Some samples of one language, encoded. */
export interface Encoded {
  /** One for each storage. */
  readonly chunks: readonly Chunk[];
  /** The lines of metadata.jsonl. */
  readonly metadata: Uint8Array;
}

/** A batch, or one part of a batch whose output is too large to hold at once. The counts of the parts add up. */
export interface MinedBatch extends Encoded {
  /** Another part follows. The last has the fingerprints and the index of the whole batch. */
  readonly continues: boolean;
  readonly skipped: readonly Skipped[];
  readonly counts: Counts;
  readonly classes: CountsByClass;
  readonly stats: SampleStats;
  readonly parser: { readonly name: string; readonly version: string };
  readonly fingerprints: Fingerprints;
  /** Only with deduplication, a split or a study. */
  readonly sampleIndex?: SampleIndex;
}

// Nested functions repeat their code, so a small file can give any amount of output. Few other batches reach this.
const PART_BYTES = 32 << 20;

/** What is begun anew for each part. */
interface OpenPart extends Pick<MinedBatch, "counts" | "classes" | "stats"> {
  readonly skipped: Skipped[];
  readonly encoders: readonly Encoder<unknown>[];
  readonly ends: readonly number[][];
}

export type BatchPart = Omit<MinedBatch, "parser" | "fingerprints">;

/** Collects one batch. Every file and fragment that enters is either written or counted under a reason. */
export class BatchCollector {
  private readonly index?: SampleIndexer;
  private part: OpenPart;
  private sourceCount = 0;
  private hasClasses = false;

  constructor(
    private readonly setup: SamplerSetup,
    private readonly metadata: ByteWriter,
    private readonly outputs: readonly ByteWriter[],
    measuresTrees: boolean,
  ) {
    const { deduplicate, split } = setup.settings;
    this.part = this.openPart();
    if (measuresTrees || deduplicate || split)
      this.index = new SampleIndexer(setup.settings, measuresTrees, setup.steps.label.step.unit === "row");
  }

  skipFile(source: Source, error: unknown): void {
    const skipped = asSkipped(error, source.path);
    if (skipped.reason === "syntax error") this.failIfAsked(source.path, skipped.message);
    this.sourceCount++;
    const { files } = this.part.counts;
    files.found++;
    count(isLeftOut(skipped.reason) ? (files.leftOut ??= {}) : files.skipped, skipped.reason);
    this.countClass(source, skipped.reason);
    this.part.skipped.push(skipped);
  }

  /** Yields each part that fills up. Its bytes are valid until the next is asked for. */
  *addFile(source: Source, parsed: ParsedFile): Generator<BatchPart, void> {
    const { files } = this.part.counts;
    const syntaxError = parsed.syntaxErrorIn(0);
    const sampler = new Sampler(this.setup, source, parsed);
    const fragments = sampler.fragments();
    // A file without functions is normal, but each row is meant to give a sample.
    if (source.row && fragments.length === 0 && !syntaxError) {
      return this.skipFile(source, new SkipError("no function", "it parses, but holds no function"));
    }
    this.sourceCount++;
    files.found++;
    if (syntaxError) this.listAsPartlyParsed(source, parsed.encodingErrorIn(0) ?? syntaxError);
    else files.parsed++;

    for (const fragment of fragments) {
      if (this.outputs.reduce((sum, { length }) => sum + length, this.metadata.length) > PART_BYTES) {
        yield this.closePart(true);
        this.part = this.openPart();
      }
      this.countClass(source, this.addFragment(source, parsed, sampler, fragment));
    }
  }

  finish(): BatchPart {
    return { ...this.closePart(false), sampleIndex: this.index?.finish(this.hasClasses) };
  }

  private openPart(): OpenPart {
    const { seed, limits } = this.setup.settings;
    const context = { seed, maxPathContexts: limits.maxPathContexts };
    const encoders = Array.from(this.setup.steps.storages, ({ step, options }) => step.encoder(options, context));
    const ends = Array.from(encoders, () => []);
    return { counts: emptyCounts(), skipped: [], classes: new Map(), stats: emptyStats(), encoders, ends };
  }

  private closePart(continues: boolean): BatchPart {
    const { encoders, ends, ...tallies } = this.part;
    const chunks = encoders.map((encoder, at) => ({
      bytes: this.outputs[at].drain(),
      ends: ends[at],
      dictionary: encoder.dictionary?.(),
    }));
    return { chunks, metadata: this.metadata.drain(), ...tallies, continues };
  }

  /** Returns WRITTEN, or the reason why it was not. */
  private addFragment({ path }: Source, parsed: ParsedFile, sampler: Sampler, fragment: CodeFragment): string {
    const { samples } = this.part.counts;
    samples.found++;
    try {
      const sample = sampler.sample(fragment);
      if ("drop" in sample) {
        count(samples.dropped, sample.drop);
        this.index?.drop(fragment.id, sample.drop);
        return sample.drop;
      }
      this.store(sample);
      this.index?.add(sample, parsed, fragment.root, this.sourceCount - 1);
      countSample(this.part.stats, sample, this.setup.steps.label);
      return WRITTEN;
    } catch (error) {
      const skipped = asSkipped(error, path, fragment.id);
      count(samples.skipped, skipped.reason);
      this.part.skipped.push(skipped);
      return skipped.reason;
    }
  }

  private countClass(source: Source, outcome: string): void {
    const { step, options } = this.setup.steps.label;
    const label = step.classOf?.(source, options);
    if (!label) return;
    this.hasClasses = true;
    countOutcome(this.part.classes, escapeLabel(label), outcome);
  }

  private failIfAsked(path: string, message: string): void {
    if (this.setup.settings.parser.onSyntaxError === "fail") {
      throw new TreemillError(`${path}, ${message}. Fix the file, or set parser.onSyntaxError to skip or keep.`);
    }
  }

  private listAsPartlyParsed({ path }: Source, message: string): void {
    this.failIfAsked(path, message);
    this.part.counts.files.partlyParsed++;
    this.part.skipped.push({ path, reason: PARTLY_PARSED, message });
  }

  /** Writes to every storage or to none, so that line N is the same sample in all of them. */
  private store(sample: Sample): void {
    const { outputs } = this;
    const { encoders, ends } = this.part;
    for (let at = 0; at < encoders.length; at++) {
      try {
        encoders[at].encode(sample, outputs[at]);
      } catch (error) {
        outputs.forEach((output, storage) => (output.length = ends[storage].at(-1) ?? 0));
        throw stepFailure(this.setup.steps.storages[at].step, sample.id, error);
      }
    }
    for (let at = 0; at < encoders.length; at++) ends[at].push(outputs[at].length);
    const others = new Set<string>();
    for (const encoder of encoders) for (const token of encoder.otherTokens?.(sample) ?? []) others.add(token);
    this.metadata.text(JSON.stringify(metadataOf(sample, others.size > 0 ? [...others] : undefined)));
    this.metadata.byte(NEWLINE);
    this.part.counts.samples.written++;
  }
}
