import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { plural } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Language } from "../languages/language.js";
import { planBatches, type SourceBatch } from "../mine/batches.js";
import type { Input } from "../inputs/input.js";
import { noSources, openInputs, readingOptions } from "../mine/open-inputs.js";
import { languagesFor } from "../mine/parser-choice.js";
import type { Inputs } from "../inputs/inputs.js";
import type { InputOptions, Leftovers, Source, SourceNoun } from "../inputs/source.js";
import { loadSteps } from "../mine/steps.js";
import { hashOf } from "../runtime/hash.js";
import type { Study } from "./study.js";

/** Enough for another process to read the same batches. Plain data. */
export interface CorpusSpec {
  readonly input: readonly Input[];
  readonly options: Omit<InputOptions, "spellClass">;
  /** In place of `spellClass`, since a function cannot be sent to another process. */
  readonly spellsClasses: boolean;
}

/** The sources of a study. Every parser gets the same batches, so that their results can be read side by side. */
export class Corpus {
  readonly files: readonly Source[];
  readonly bytes: number;
  readonly warnings: readonly string[];
  readonly leftovers: Leftovers;
  readonly noun: SourceNoun;
  /** Each file's size and time of modification when the corpus was opened, by its path on disk. */
  private readonly versions: Map<string, { readonly name: string; readonly version: string }>;

  private constructor(
    readonly spec: CorpusSpec,
    private readonly inputs: Inputs,
    /** Without the content of entries and rows. */
    readonly batches: readonly SourceBatch[],
    /** A digest of the sources' names and content. */
    readonly key: string,
    study: Study,
  ) {
    this.files = batches.flatMap(({ files }) => files);
    this.bytes = batches.reduce((sum, { bytes }) => sum + bytes, 0);
    this.leftovers = { ...inputs.leftovers, skipped: [...inputs.leftovers.skipped] };
    this.noun = inputs.noun;
    const { skipped, warnings } = this.leftovers;
    if (this.files.length === 0) {
      if (skipped.length === 0) throw noSources(study.input, spec.options.languages, this.leftovers);
      throw new TreemillError(`No ${this.noun} of the input can be mined. ${skipped[0].path}: ${skipped[0].message}.`);
    }
    this.warnings = [...warnings, ...(skipped.length > 0 ? [leftOut(skipped, this.noun, study)] : [])];
    const streamed = inputs.named.filter(({ kind }) => kind === "archive" || kind === "table");
    const onDisk = [...streamed, ...inputs.listed.map(({ file, path }) => ({ path: file, name: path }))];
    this.versions = new Map(onDisk.map(({ path, name }) => [path, { name, version: versionOf(path) }]));
  }

  static async open(study: Study, overrides: Partial<InputOptions> = {}): Promise<Corpus> {
    const [{ config }] = study.parsers;
    const steps = await loadSteps(config);
    const limits = study.parsers.flatMap((parser) => parser.config.limits.maxFileBytes ?? []);
    const options = {
      ...readingOptions(config, steps, sharedLanguages(study)),
      maxFileBytes: limits.length > 0 ? Math.min(...limits) : null,
      ...overrides,
    };
    const inputs = await openInputs({ ...config, input: study.input }, steps, options);
    const hash = createHash("sha256");
    const batches: SourceBatch[] = [];
    for await (const batch of planBatches(inputs, { hasDistinctIds: true })) {
      for (const source of batch.files) {
        const { path, project, language, holdout, row } = source;
        const content = contentOf(source);
        hash.update(JSON.stringify([path, project, language, holdout, row, content.length])).update(content);
      }
      batches.push({ ...batch, files: batch.files.map((source) => ({ ...source, content: undefined })) });
    }
    const { spellClass, ...plain } = options;
    const spec = { input: study.input, options: plain, spellsClasses: spellClass !== undefined };
    return new Corpus(spec, inputs, batches, hashOf(hash.digest("hex")), study);
  }

  /** The files on disk that the corpus is read from. */
  get paths(): string[] {
    return [...this.versions.keys()];
  }

  /** Some of `files`, with their content. */
  async load(wanted: readonly Source[]): Promise<Source[]> {
    const loaded = new Map<string, Source | undefined>(wanted.map(({ path }) => [path, undefined]));
    let left = loaded.size;
    for await (const source of this.inputs.sources([...new Set(wanted.map(({ holdout }) => holdout))])) {
      if (loaded.has(source.path) && loaded.set(source.path, source) && --left === 0) break;
    }
    return [...loaded.values()].flatMap((source) => source ?? []);
  }

  /** A step's result is filed under `key`, so it must not have seen other content. */
  checkUnchanged(): void {
    for (const [file, { name, version }] of this.versions) {
      if (versionOf(file) !== version)
        throw new TreemillError(`${name} changed while the study was mining. Run the study again.`);
    }
  }
}

function leftOut(skipped: readonly Skipped[], noun: SourceNoun, { parsers: entries }: Study): string {
  const [{ path, message }] = skipped;
  const limits = new Set(entries.map(({ config }) => config.limits.maxFileBytes));
  const rule = limits.size > 1 ? " The least limits.maxFileBytes of any parser holds for all." : "";
  return `No parser gets ${plural(skipped.length, noun)} of the input, which each dataset's skipped.jsonl lists. ${path}: ${message}.${rule}`;
}

function versionOf(file: string): string {
  // For an archive's entry, stat fails with ENOTDIR, which `throwIfNoEntry` does not cover.
  const stats = existsSync(file) ? statSync(file) : undefined;
  return `${stats?.size} ${stats?.mtimeMs}`;
}

function contentOf({ file, content }: Source): Uint8Array | string {
  if (content) return "text" in content ? content.text : content;
  try {
    return readFileSync(file);
  } catch {
    // Mining lists it as unreadable.
    return "";
  }
}

function sharedLanguages(study: Study): readonly Language[] {
  const lists = study.parsers.map(({ config }) => languagesFor(config));
  const shared = lists[0].filter(({ name }) => lists.every((list) => list.some((other) => other.name === name)));
  // Without their functions, which cannot be sent to another process.
  if (shared.length > 0) return shared.map(({ name, otherNames, extensions }) => ({ name, otherNames, extensions }));
  const each = study.parsers.map(({ name }, at) => `${name} reads ${lists[at].map((own) => own.name).join(", ")}`);
  throw new UsageError(`The parsers have no language in common: ${each.join("; ")}.`);
}
