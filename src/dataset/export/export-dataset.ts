import { basename, join } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { WordCounter } from "../../core/word-counter.js";
import { Output, resultFiles } from "../../runtime/output/output.js";
import { readHead } from "../../runtime/output/whole-file.js";
import { planExport, type ExportOptions, type ExportPlan } from "./options.js";
import { ShuffledLines } from "./shuffled-lines.js";
import {
  exportedHoldouts,
  type ExportedHoldout,
  type ExportVocabularies,
  type LineFacts,
  type WordUse,
} from "./target.js";
import { DATASET } from "../manifest.js";

export interface ExportResult {
  readonly to: string;
  readonly files: Readonly<Record<ExportedHoldout | "dict", string>>;
  /** `empty` counts the samples that were left out for having no context, or a tree of one node. */
  readonly holdouts: Readonly<Record<ExportedHoldout, { readonly written: number; readonly empty: number }>>;
  /** The size of each. */
  readonly vocabularies: ExportVocabularies<number>;
  /** In the trainer's checkout, and what to change in it. */
  readonly configFile: string;
  readonly settings: Readonly<Record<string, number | string>>;
  /** What else to know before training. */
  readonly notes: readonly string[];
  /** The command that trains, word by word, to be run in the trainer's checkout. */
  readonly command: readonly string[];
}

/** Each sample counts as two steps: one to read it, and one to write it. */
export type ExportProgress = (steps: number, totalSteps: number) => void;

// Matches a subtoken that is one of the trainers' special words, such as <PAD>. Unescaped, it would replace that word.
const RESERVED = /(?<=^|\|)<(?=(?:PAD|UNK|SOS|EOS|S|\/S|OOV|PAD_OR_OOV)>(?:$|\|))/g;

/** Writes the files and the pickled dictionaries that an outside trainer reads. */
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
    recognizes: (file: string) => plan.target.isDictionary(readHead(file)),
    files: data.flatMap((name) => [name, ...caches.map((ending) => name + ending)]),
  };
  const output = Output.file(files.dict, kind, { inputs: resultFiles(folder, DATASET), force: options.force ?? false });
  return output.write(() => new Exporter(plan, output, onProgress).write());
}

function pathsOf({ output, target }: ExportPlan): ExportResult["files"] {
  const pathOf = (part: keyof ExportResult["files"]): string => target.pathOf(output, part);
  return { train: pathOf("train"), val: pathOf("val"), test: pathOf("test"), dict: pathOf("dict") };
}

class Exporter {
  private readonly facts: LineFacts = { longestPath: 0, largeTrees: 0 };
  private steps = 0;

  constructor(
    private readonly plan: ExportPlan,
    private readonly output: Output,
    private readonly onProgress?: ExportProgress,
  ) {}

  async write(): Promise<ExportResult> {
    const { target, output, limits } = this.plan;
    const [vocabularies, train] = await this.writeTraining();
    const val = await this.writeHoldout("val", this.lines("val"), vocabularies);
    const test = await this.writeHoldout("test", this.lines("test"), vocabularies);

    const exported = { output, limits, vocabularies, trainingSamples: train.written, ...this.facts };
    await this.output.stage(this.output.marker, target.dictionary(exported));

    const { tokens, paths, labels } = vocabularies;
    const changed = Object.entries(target.settings(exported)).filter(([, [usual, needed]]) => needed !== usual);
    return {
      to: target.name,
      files: pathsOf(this.plan),
      holdouts: { train, val, test },
      vocabularies: { tokens: tokens.size, paths: paths.size, labels: labels.size },
      configFile: target.configFile,
      settings: Object.fromEntries(changed.map(([name, [, needed]]) => [name, needed])),
      notes: target.notes?.(exported) ?? [],
      command: target.command(exported),
    };
  }

  /** A dataset is in order of path, and the original trainers shuffle only 10,000 lines at a time, so it is shuffled here. */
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

  /** Each sample that the trainer can use, as its own extractor would write it. */
  private async *lines(holdout: ExportedHoldout, counters?: ExportVocabularies<WordCounter>): AsyncGenerator<string> {
    const { target, dataset, storage, language } = this.plan;
    const use: WordUse = (text, vocabulary) => {
      const safe = text.includes("<") ? text.replace(RESERVED, "%3C") : text;
      if (counters) for (const entry of target.entriesOf(safe, vocabulary)) counters[vocabulary].add(entry);
      return safe;
    };
    for await (const sample of dataset.samples({ storage, language, holdout })) {
      this.advance();
      const line = target.lineOf(sample, use, this.facts);
      if (line !== undefined) yield line;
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
    const context = { holdout, limits, random: new Random(seed, holdout), vocabularies };
    let written = 0;
    const advance = this.advance.bind(this);
    async function* fitted(): AsyncGenerator<string> {
      for await (const line of lines) {
        advance();
        const kept = target.fit(line, context);
        if (kept === undefined) continue;
        written++;
        yield `${kept}\n`;
      }
    }
    await this.output.stage(basename(pathsOf(this.plan)[holdout]), fitted());
    if (written === 0) {
      const orPaths = target.content === "path context" ? ", or mine with a greater length and width" : "";
      throw new TreemillError(
        `No sample in the ${holdout} holdout has a ${target.content} that ${target.name} could use. Add sources to it${orPaths}.`,
      );
    }
    return { written, empty: (dataset.manifest.holdouts[language][holdout] ?? 0) - written };
  }
}
