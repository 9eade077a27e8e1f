import { basename, join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { WordCounter } from "../../core/word-counter.js";
import { Output, resultFiles } from "../../runtime/output/output.js";
import { readHead } from "../../runtime/output/whole-file.js";
import { planExport, type ExportOptions, type ExportPlan } from "./options.js";
import { isPickledDictionary, pickle } from "./pickle.js";
import { ShuffledLines } from "./shuffled-lines.js";
import { exportedHoldouts, type ExportedHoldout, type ExportVocabularies } from "./targets.js";
import { DATASET } from "../manifest.js";

export interface ExportResult {
  readonly to: string;
  readonly files: Readonly<Record<ExportedHoldout | "dict", string>>;
  /** `empty` counts the samples that were left out for having no context. */
  readonly holdouts: Readonly<Record<ExportedHoldout, { readonly written: number; readonly empty: number }>>;
  /** The size of each. */
  readonly vocabularies: ExportVocabularies<number>;
  /** What to change in the trainer's config.py. */
  readonly settings: Readonly<Record<string, number>>;
  /** The command that trains, word by word, to be run in the trainer's checkout. */
  readonly command: readonly string[];
}

/** Each sample counts as two steps: one to read it, and one to write it. */
export type ExportProgress = (steps: number, totalSteps: number) => void;

// Matches a subtoken that is one of the trainers' special words, such as <PAD>. Unescaped, it would replace that word.
const RESERVED = /(?<=^|\|)<(?=(?:PAD|UNK|S|\/S|OOV|PAD_OR_OOV)>(?:$|\|))/g;

/** Writes the padded files and pickled dictionaries that the original code2seq or code2vec trains on. */
export async function exportDataset(
  folder: string,
  options: ExportOptions,
  onProgress?: ExportProgress,
): Promise<ExportResult> {
  const plan = planExport(folder, options);
  const { caches } = plan.target;
  const files = pathsOf(plan);
  const data = exportedHoldouts.map((holdout) => basename(files[holdout]));
  // No trainer starts without the dictionaries, so they are the marker: old and new files are never used together.
  const kind = {
    noun: "an export",
    recognizes: (file: string) => isPickledDictionary(readHead(file)),
    files: data.flatMap((name) => [name, ...caches.map((ending) => name + ending)]),
  };
  const output = Output.file(files.dict, kind, { inputs: resultFiles(folder, DATASET), force: options.force ?? false });
  return output.write(() => new Exporter(plan, output, onProgress).write());
}

function pathsOf({ prefix, target }: ExportPlan): ExportResult["files"] {
  const pathOf = (file: string): string => `${prefix}.${file}.${target.extension}`;
  return { train: pathOf("train"), val: pathOf("val"), test: pathOf("test"), dict: pathOf("dict") };
}

class Exporter {
  private longestPath = 0;
  private steps = 0;

  constructor(
    private readonly plan: ExportPlan,
    private readonly output: Output,
    private readonly onProgress?: ExportProgress,
  ) {}

  async write(): Promise<ExportResult> {
    const { target, prefix, limits } = this.plan;
    const [vocabularies, train] = await this.writeTraining();
    const val = await this.writeHoldout("val", this.lines("val"), vocabularies);
    const test = await this.writeHoldout("test", this.lines("test"), vocabularies);

    const exported = { limits, vocabularies, trainingSamples: train.written, longestPath: this.longestPath };
    const { tokens, paths, labels } = vocabularies;
    await this.output.stage(this.output.marker, pickle(tokens, paths, labels, ...target.trailer(exported)));

    const files = pathsOf(this.plan);
    const changed = Object.entries(target.settings(exported)).filter(([, [usual, needed]]) => needed !== usual);
    return {
      to: target.name,
      files,
      holdouts: { train, val, test },
      vocabularies: { tokens: tokens.size, paths: paths.size, labels: labels.size },
      settings: Object.fromEntries(changed.map(([name, [, needed]]) => [name, needed])),
      command: ["python3", `${target.name}.py`, "--data", prefix, "--test", files.val, target.saveFlag, "models/model"],
    };
  }

  /** A dataset is in order of path, and the trainers shuffle only 10,000 lines at a time, so it is shuffled here. */
  private async writeTraining(): Promise<[ExportVocabularies, ExportResult["holdouts"]["train"]]> {
    const { limits, seed } = this.plan;
    const tokens = new WordCounter(limits.maxTokens);
    const paths = new WordCounter(limits.maxPaths);
    const labels = new WordCounter(limits.maxLabels);
    const shuffled = new ShuffledLines(join(this.output.unfinished, "treemill-unshuffled"));
    try {
      for await (const line of this.lines("train", { tokens, paths, labels })) shuffled.add(line);
      const vocabularies = { tokens: tokens.commonest(), paths: paths.commonest(), labels: labels.commonest() };
      return [vocabularies, await this.writeHoldout("train", shuffled.read(new Random(seed, "order")), vocabularies)];
    } finally {
      shuffled.close();
    }
  }

  /** Each sample that has contexts, as the original extractor would write it. */
  private async *lines(holdout: ExportedHoldout, counters?: ExportVocabularies<WordCounter>): AsyncGenerator<string> {
    const { target, dataset, language } = this.plan;
    const counted = (text: string, counter?: WordCounter): string => {
      const safe = text.includes("<") ? text.replace(RESERVED, "%3C") : text;
      if (counter) for (const entry of target.entriesOf(safe)) counter.add(entry);
      return safe;
    };
    const { tokens, paths, labels } = counters ?? {};
    for await (const { label, contexts } of dataset.samples({ storage: target.name, language, holdout })) {
      this.advance();
      if (!contexts?.length) continue;
      const fields = contexts.map(({ start, path, end }) => {
        this.longestPath = Math.max(this.longestPath, path.length);
        return `${counted(start, tokens)},${counted(target.spellPath(path), paths)},${counted(end, tokens)}`;
      });
      yield `${counted(label, labels)} ${fields.join(" ")}`;
    }
  }

  private advance(): void {
    const { train = 0, val = 0, test = 0 } = this.plan.dataset.manifest.holdouts[this.plan.language];
    this.onProgress?.(++this.steps, 2 * (train + val + test));
  }

  private async writeHoldout(
    holdout: ExportedHoldout,
    lines: Iterable<string> | AsyncIterable<string>,
    vocabularies: ExportVocabularies,
  ): Promise<{ written: number; empty: number }> {
    const { target, limits, seed, dataset, language } = this.plan;
    const limit = holdout === "train" ? limits.maxTrainContexts : limits.maxContexts;
    const random = new Random(seed, holdout);
    let written = 0;
    const advance = this.advance.bind(this);
    async function* padded(): AsyncGenerator<string> {
      for await (const line of lines) {
        advance();
        const [label, ...contexts] = line.split(" ");
        const kept = target.choose(contexts, limit, random, vocabularies);
        if (kept.length === 0) continue;
        written++;
        // The trainers read CSV, with as many fields in every holdout as in training.
        yield `${label} ${kept.join(" ")}${" ".repeat(limits.maxTrainContexts - kept.length)}\n`;
      }
    }
    await this.output.stage(basename(pathsOf(this.plan)[holdout]), padded());
    if (written === 0) {
      throw new TreemillError(
        `No sample in the ${holdout} holdout has a path context that ${target.name} could use. Add sources to it, or mine with a greater length and width.`,
      );
    }
    return { written, empty: (dataset.manifest.holdouts[language][holdout] ?? 0) - written };
  }
}
