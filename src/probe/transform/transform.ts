import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { count, type Counter } from "../../core/counting.js";
import { SkipError, TreemillError, UsageError } from "../../core/errors.js";
import type { Skipped } from "../../dataset/metadata.js";
import { checkIsFolder } from "../../dataset/run-folder.js";
import type { Language } from "../../languages/language.js";
import { languageNamed, languages } from "../../languages/registry.js";
import { LineLog } from "../../runtime/line-log.js";
import type { Applied } from "../../transform/apply.js";
import { CodeReader } from "../../languages/code-reader.js";
import type { Code } from "../../transform/code.js";
import { readCases, type CaseOptions } from "../cases.js";
import { openNamer } from "../namers.js";
import { isTable } from "../open-sources.js";
import { rewriteFiles, rewriteTable, type Rewriting } from "./files.js";
import { checkLanguage, kindsOf, rewrite, type RewriteOptions } from "./rewriter.js";

export interface TransformOptions
  extends RewriteOptions, Pick<CaseOptions, "language" | "references" | "columns" | "onSkipped"> {
  /** Writes into a folder that is not empty. */
  readonly force?: boolean;
  /** Of source files. By default UTF-8. */
  readonly encoding?: "utf8" | "latin1";
}

export interface KindCounts {
  readonly kind: string;
  /** The files or rows that it changed. */
  samples: number;
  /** Sites. */
  changed: number;
  declined: number;
  readonly reasons: Counter;
}

export interface TransformResult {
  /** Files and rows, with those that were skipped. */
  readonly samples: number;
  readonly kinds: readonly KindCounts[];
  /** They are copied as they are. */
  readonly skipped: readonly Skipped[];
}

export const LOG_FILE = "transform.jsonl";

/** Applies each kind in turn to files, folders and tables, and writes them under their own names. */
export async function transform(
  sources: readonly string[],
  outputDir: string,
  options: TransformOptions,
): Promise<TransformResult> {
  const kinds = kindsOf(options);
  const [tables, files] = [sources.filter(isTable), sources.filter((path) => !isTable(path))];
  const named = options.language === undefined ? undefined : languageNamed(options.language);
  if (named) checkLanguage(kinds, named);
  if (options.references !== undefined && (sources.length > 1 || tables.length === 0))
    throw new UsageError("--references goes with one file that has a snippet a line.");
  checkOutput(outputDir, [...sources, ...[options.references ?? []].flat()], tables, options.force);

  const reader = new CodeReader();
  const counts = kinds.map(({ name }): KindCounts => ({
    kind: name,
    samples: 0,
    changed: 0,
    declined: 0,
    reasons: {},
  }));
  const skipped: Skipped[] = [];
  let samples = 0;
  const log = new LineLog(join(outputDir, LOG_FILE));
  const skip = (own: Skipped): void => {
    samples++;
    skipped.push(own);
    log.add({ id: own.path, skipped: own.reason, message: own.message });
    options.onSkipped?.(own);
  };
  try {
    const cases = async (): Promise<Awaited<ReturnType<typeof readCases>>["cases"]> =>
      (await readCases(undefined, sources, reader, { language: options.language, columns: options.columns })).cases;
    const namer = await openNamer(options.names, { ...options, reader, cases });
    const change = async (id: string, texts: readonly string[], language: Language): Promise<readonly string[]> => {
      let sides: readonly Code[] = [];
      try {
        for (const text of texts) sides = [...sides, await reader.read(text, language)];
      } catch (error) {
        if (!(error instanceof SkipError)) throw error;
        skip({
          path: id,
          reason: error.reason,
          message: (sides.length > 0 ? "in its reference, " : "") + error.message,
        });
        return texts;
      }
      samples++;
      for (const [at, kind] of kinds.entries()) {
        if (!kind.supports(language)) continue;
        const { changed, declined, sides: next } = await rewrite(kind, id, sides, reader, { ...options, namer });
        sides = next;
        tally(counts[at], { changed, declined });
        if (changed.length + declined.length > 0) log.add({ id, kind: kind.name, changed, declined });
      }
      return sides.map(({ text }) => text);
    };
    const rewriting: Rewriting = { ...options, outputDir, change, skip };
    const taken = languages.filter((language) => kinds.some((kind) => kind.supports(language)));
    if (files.length > 0) await rewriteFiles(files, named ? [named] : taken, rewriting);
    for (const table of tables) await rewriteTable(table, named ?? languageNamed("java"), rewriting);
    log.open();
  } finally {
    log.close();
    await reader.close();
  }
  if (skipped.length === samples)
    throw new TreemillError(`Nothing in ${sources.join(", ")} parses. If it is not Java, pass --language.`);
  return { samples, kinds: counts, skipped };
}

function tally(counts: KindCounts, { changed, declined }: Omit<Applied, "texts">): void {
  if (changed.length > 0) counts.samples++;
  counts.changed += changed.length;
  counts.declined += declined.length;
  for (const { reason } of declined) count(counts.reasons, reason);
}

function checkOutput(outputDir: string, inputs: readonly string[], tables: readonly string[], force = false): void {
  checkIsFolder(outputDir);
  const real = (path: string): string =>
    existsSync(path) ? realpathSync(path) : join(real(dirname(resolve(path))), basename(path));
  const holds = (outer: string, inner: string): boolean => join(inner, sep).startsWith(join(outer, sep));
  const overlapping = inputs.find(
    (input) => holds(real(outputDir), real(input)) || holds(real(input), real(outputDir)),
  );
  if (overlapping !== undefined)
    throw new UsageError(`The output, ${outputDir}, overlaps the input ${overlapping}. Choose another folder.`);
  const names = [
    LOG_FILE,
    ...[...tables, ...inputs.slice(-1).filter((path) => !tables.includes(path))].map((path) => basename(path)),
  ];
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice !== undefined) throw new UsageError(`Two files would be written as ${twice}. Rename one.`);
  if (!force && existsSync(outputDir) && readdirSync(outputDir).length > 0)
    throw new UsageError(`${outputDir} is not empty. Pass --force to write over the files of the same names.`);
}
