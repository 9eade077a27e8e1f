import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { plural } from "../../core/counting.js";
import { TreemillError, UsageError } from "../../core/errors.js";
import { findNamed } from "../../core/names.js";
import type { Language } from "../../languages/language.js";
import { planBatches, type Batch } from "../../mine/batches.js";
import type { ParserSettings } from "../../mine/config/types.js";
import { noSources } from "../../mine/no-samples.js";
import { findSources, type Source, type Sources } from "../../mine/sources/find-sources.js";
import { languagesFor, parsers } from "../../parsers/registry.js";
import { keyOf } from "./study-folder.js";
import type { Study } from "./study.js";

/** The files of a study. Every parser gets the same batches, so that their results can be read side by side. */
export class Corpus {
  readonly sources: Sources;
  readonly batches: readonly Batch[];
  readonly bytes: number;
  readonly warnings: readonly string[];
  /** Stands for the files' names and content. */
  readonly key: string;
  private readonly stamps: readonly string[];

  constructor(study: Study) {
    const languages = sharedLanguages(study);
    const limits = study.parsers.flatMap(({ config }) => config.limits.maxFileBytes ?? []);
    this.sources = findSources(study.input, languages, limits.length > 0 ? Math.min(...limits) : null);
    const { files, skipped, otherFiles } = this.sources;
    if (files.length === 0) {
      if (skipped.length === 0) throw noSources(study.input, languages, otherFiles);
      throw new TreemillError(`No file of the input can be mined. ${skipped[0].path}: ${skipped[0].message}.`);
    }
    this.warnings = [...this.sources.warnings, ...(skipped.length > 0 ? [leftOut(skipped, study)] : [])];
    this.batches = planBatches(files);
    this.bytes = this.batches.reduce((sum, { bytes }) => sum + bytes, 0);
    this.stamps = files.map(stampOf);
    const hash = createHash("sha256");
    for (const { file, path, project, language, holdout } of files) {
      const content = contentOf(file);
      hash.update(JSON.stringify([path, project, language, holdout, content.length])).update(content);
    }
    this.key = keyOf(hash.digest("hex"));
  }

  /** A step's result is filed under `key`, so it must not have seen other content. */
  checkUnchanged(): void {
    const changed = this.sources.files.find((source, at) => stampOf(source) !== this.stamps[at]);
    if (changed) throw new TreemillError(`${changed.path} changed while the study was mining. Run the study again.`);
  }
}

function leftOut(skipped: Sources["skipped"], { parsers: entries }: Study): string {
  const [{ path, message }] = skipped;
  const limits = new Set(entries.map(({ config }) => config.limits.maxFileBytes));
  const rule = limits.size > 1 ? " The least limits.maxFileBytes of any parser holds for all." : "";
  return `No parser gets ${plural(skipped.length, "file")} of the input, which each dataset's skipped.jsonl lists. ${path}: ${message}.${rule}`;
}

function stampOf({ file }: Source): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs}`;
}

function contentOf(file: string): Uint8Array {
  try {
    return readFileSync(file);
  } catch {
    // Mining lists it as unreadable.
    return new Uint8Array();
  }
}

function sharedLanguages(study: Study): readonly Language[] {
  const lists = study.parsers.map(({ config }) => readBy(config.parser));
  const shared = lists[0].filter(({ name }) => lists.every((list) => list.some((other) => other.name === name)));
  if (shared.length > 0) return shared;
  const each = study.parsers.map(({ name }, at) => `${name} reads ${lists[at].map((own) => own.name).join(", ")}`);
  throw new UsageError(`The parsers have no language in common: ${each.join("; ")}.`);
}

function readBy(settings: ParserSettings): readonly Language[] {
  const parser = findNamed(settings.name, parsers);
  return languagesFor(settings).filter(
    ({ name }) => parser?.ownLanguage?.(settings) || parser?.languages.includes(name),
  );
}
