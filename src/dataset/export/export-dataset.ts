import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { WordCounter } from "../../core/word-counter.js";
import { openDataset, type Dataset } from "../open-dataset.js";
import { ExportFiles, type ExportFile } from "./export-files.js";
import { pickle } from "./pickle.js";
import { checkDataset, resolveExport, type ExportOptions, type ResolvedExport } from "./options.js";
import { ShuffledLines } from "./shuffled-lines.js";
import type { Exported, ExportedHoldout, ExportVocabularies } from "./target.js";

export interface ExportResult {
  readonly to: string;
  readonly files: Readonly<Record<ExportFile, string>>;
  /** `empty` counts the samples that were left out for having no context. */
  readonly holdouts: Readonly<Record<ExportedHoldout, { readonly written: number; readonly empty: number }>>;
  /** The entries in each. */
  readonly vocabularies: ExportVocabularies<number>;
  /** What to change in the trainer's config.py. */
  readonly settings: Readonly<Record<string, number>>;
  /** The words of the command that trains, in the trainer's checkout. */
  readonly command: readonly string[];
}

/** A sample takes a step to read, and one to write. */
export type ExportProgress = (steps: number, totalSteps: number) => void;

// The trainers' own marks, where one is a whole subtoken. As an entry, it would take the mark's place in a vocabulary.
const RESERVED = /(?<=^|\|)<(?=(?:PAD|UNK|S|\/S|OOV|PAD_OR_OOV)>(?:$|\|))/g;

/** Writes the padded files and pickled dictionaries that the original code2seq or code2vec trains on. */
export async function exportDataset(
  folder: string,
  options: ExportOptions,
  onProgress?: ExportProgress,
): Promise<ExportResult> {
  const plan = resolveExport(options);
  const dataset = openDataset(folder);
  const language = checkDataset(folder, dataset.manifest, plan.trainer, options.language);
  const files = new ExportFiles(plan.prefix, plan.trainer, options.force ?? false);
  try {
    const result = await new Export(plan, dataset, language, files, onProgress).write();
    files.publish();
    return result;
  } finally {
    files.close();
  }
}

class Export {
  private longestPath = 0;
  private steps = 0;
  private readonly totalSteps: number;

  constructor(
    private readonly plan: ResolvedExport,
    private readonly dataset: Dataset,
    private readonly language: string,
    private readonly files: ExportFiles,
    private readonly onProgress?: ExportProgress,
  ) {
    const { train = 0, val = 0, test = 0 } = dataset.manifest.holdouts[language];
    this.totalSteps = 2 * (train + val + test);
  }

  async write(): Promise<ExportResult> {
    const { trainer, prefix, limits } = this.plan;
    const { vocabularies, train } = await this.writeTraining();
    const val = await this.writeHoldout("val", this.lines("val"), vocabularies);
    const test = await this.writeHoldout("test", this.lines("test"), vocabularies);

    const exported: Exported = { limits, vocabularies, trainingSamples: train.written, longestPath: this.longestPath };
    const { tokens, paths, labels } = vocabularies;
    function* pickles(): Generator<Buffer> {
      for (const value of [tokens, paths, labels, ...trainer.trailer(exported)]) yield* pickle(value);
    }
    await this.files.write("dict", pickles());

    const changed = Object.entries(trainer.settings(exported)).filter(([, [usual, needed]]) => needed !== usual);
    return {
      to: trainer.name,
      files: this.files.paths,
      holdouts: { train, val, test },
      vocabularies: { tokens: tokens.size, paths: paths.size, labels: labels.size },
      settings: Object.fromEntries(changed.map(([name, [, needed]]) => [name, needed])),
      command: trainer.command(prefix),
    };
  }

  /** A dataset is in order of path, and the trainers shuffle only 10,000 lines at a time, so it is shuffled here. */
  private async writeTraining(): Promise<{
    vocabularies: ExportVocabularies;
    train: ExportResult["holdouts"]["train"];
  }> {
    const { limits, seed } = this.plan;
    const counters = {
      tokens: new WordCounter(limits.maxTokens),
      paths: new WordCounter(limits.maxPaths),
      labels: new WordCounter(limits.maxLabels),
    };
    const shuffled = new ShuffledLines(this.files.scratchPath);
    try {
      for await (const line of this.lines("train", counters)) shuffled.add(line);
      const vocabularies = {
        tokens: counters.tokens.commonest(),
        paths: counters.paths.commonest(),
        labels: counters.labels.commonest(),
      };
      const train = await this.writeHoldout("train", shuffled.read(new Random(seed, "order")), vocabularies);
      return { vocabularies, train };
    } finally {
      shuffled.close();
    }
  }

  /** Each sample that has contexts, as the original extractor would write it. */
  private async *lines(holdout: ExportedHoldout, counters?: ExportVocabularies<WordCounter>): AsyncGenerator<string> {
    const { trainer } = this.plan;
    const counted = (text: string, counter?: WordCounter): string => {
      const safe = text.includes("<") ? text.replace(RESERVED, "%3C") : text;
      if (counter) for (const entry of trainer.entriesOf(safe)) counter.add(entry);
      return safe;
    };
    const { tokens, paths, labels } = counters ?? {};
    const part = { storage: trainer.name, language: this.language, holdout };
    for await (const { label, contexts } of this.dataset.samples(part)) {
      this.advance();
      if (!contexts?.length) continue;
      const fields = contexts.map(({ start, path, end }) => {
        this.longestPath = Math.max(this.longestPath, path.length);
        return `${counted(start, tokens)},${counted(trainer.spellPath(path), paths)},${counted(end, tokens)}`;
      });
      yield `${counted(label, labels)} ${fields.join(" ")}`;
    }
  }

  private advance(): void {
    this.onProgress?.(++this.steps, this.totalSteps);
  }

  private async writeHoldout(
    holdout: ExportedHoldout,
    lines: Iterable<string> | AsyncIterable<string>,
    vocabularies: ExportVocabularies,
  ): Promise<{ written: number; empty: number }> {
    const { trainer, limits, seed } = this.plan;
    const limit = holdout === "train" ? limits.maxTrainContexts : limits.maxContexts;
    const random = new Random(seed, holdout);
    let written = 0;
    const advance = this.advance.bind(this);
    async function* padded(): AsyncGenerator<string> {
      for await (const line of lines) {
        advance();
        const [label, ...contexts] = line.split(" ");
        const kept = trainer.choose(contexts, limit, random, vocabularies);
        if (kept.length === 0) continue;
        written++;
        // The trainers read CSV, with as many fields in every holdout as in training.
        yield `${label} ${kept.join(" ")}${" ".repeat(limits.maxTrainContexts - kept.length)}\n`;
      }
    }
    await this.files.write(holdout, padded());
    if (written === 0) {
      throw new TreemillError(
        `No sample in the ${holdout} holdout has a path context that ${trainer.name} could use. Add sources to it, or mine with a greater length and width.`,
      );
    }
    return { written, empty: (this.dataset.manifest.holdouts[this.language][holdout] ?? 0) - written };
  }
}
