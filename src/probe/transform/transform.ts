import { count, type Counter } from "../../core/counting.js";
import { SkipError, TreemillError, UsageError } from "../../core/errors.js";
import type { Skipped } from "../../dataset/metadata.js";
import { filesRead, isTable } from "../../evaluate/data-kinds.js";
import type { DataOptions } from "../../evaluate/example.js";
import { CodeReader } from "../../languages/code-reader.js";
import { languageNamed, languages } from "../../languages/registry.js";
import { reportVersion } from "../../report/write-report.js";
import { Output, type FolderKind } from "../../runtime/output/output.js";
import { jsonText, readJson } from "../../runtime/output/whole-file.js";
import type { Code } from "../../transform/code.js";
import type { Transformation } from "../../transform/transformations.js";
import { chooseNameSources, openNamer } from "../namers.js";
import { openFiles, type Rewritable, type Rewriter } from "./files.js";
import { openTable } from "./tables.js";
import { checkLanguage, kindsOf, rewrite, type RewriteOptions } from "./rewriter.js";

export interface TransformOptions
  extends RewriteOptions, Pick<DataOptions, "language" | "references" | "columns" | "onSkipped"> {
  /** Replaces what an earlier run wrote in the folder. */
  readonly force?: boolean;
  /** Of the inputs. By default UTF-8. Tables and snippets are always written as UTF-8. */
  readonly encoding?: "utf-8" | "utf8" | "latin1";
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

/** It lists the files that were written, so that a later run replaces those and no others. */
const FILE_LIST = "transform-files.json";

interface FileList {
  readonly transform: typeof reportVersion;
  readonly files: readonly string[];
}

const TRANSFORMED: FolderKind = {
  noun: "transformed code",
  marker: FILE_LIST,
  recognizes: (marker) => readJson<FileList | null>(marker)?.transform?.formatVersion !== undefined,
  filesOf: (marker) => readJson<FileList>(marker)?.files ?? [],
};

/** Applies each kind in turn to files, folders and tables, and writes them under their own names. */
export async function transform(
  sources: readonly string[],
  outputDir: string,
  options: TransformOptions,
): Promise<TransformResult> {
  const kinds = kindsOf(options);
  const parts = await openParts(sources, kinds, options);
  const files = [LOG_FILE, ...parts.flatMap(({ names }) => names)];
  const taken = new Set([FILE_LIST]);
  const twice = files.find((name) => taken.size === taken.add(name).size);
  if (twice !== undefined) throw new UsageError(`Two files would be written as ${twice}. Rename one.`);
  const inputs = filesRead(sources, options.references, options.namesFrom);
  const output = Output.folder(outputDir, { ...TRANSFORMED, files }, { inputs, force: options.force });
  return output.write(async () => {
    await output.stage(LOG_FILE, "");
    const result = await rewriteParts(parts, kinds, output, { ...options, sources });
    await output.stage(FILE_LIST, jsonText({ transform: reportVersion, files } satisfies FileList));
    return result;
  });
}

async function openParts(
  sources: readonly string[],
  kinds: readonly Transformation[],
  options: TransformOptions,
): Promise<Rewritable[]> {
  const [tables, files] = [sources.filter(isTable), sources.filter((path) => !isTable(path))];
  const named = options.language === undefined ? undefined : languageNamed(options.language);
  if (named) checkLanguage(kinds, named);
  if (options.references !== undefined && (sources.length > 1 || tables.length === 0))
    throw new UsageError("--references goes with one file that has one snippet per line.");
  if (tables.length === 0 && Object.keys(options.columns ?? {}).length > 0)
    throw new UsageError(`--column is for a table, and there is none in ${sources.join(", ")}.`);
  const supported = languages.filter((language) => kinds.some((kind) => kind.supports(language)));
  const parts = files.length > 0 ? [await openFiles(files, named ? [named] : supported, options)] : [];
  for (const table of tables) parts.push(await openTable(table, named, options));
  return parts;
}

async function rewriteParts(
  parts: readonly Rewritable[],
  kinds: readonly Transformation[],
  output: Output,
  options: TransformOptions & { readonly sources: readonly string[] },
): Promise<TransformResult> {
  const { sources } = options;
  const [names] = chooseNameSources(options);
  const reader = new CodeReader();
  const counts: KindCounts[] = kinds.map(({ name }) => ({
    kind: name,
    samples: 0,
    changed: 0,
    declined: 0,
    reasons: {},
  }));
  const skipped: Skipped[] = [];
  let samples = 0;
  const skip = (own: Skipped): void => {
    samples++;
    skipped.push(own);
    output.append(LOG_FILE, { id: own.path, skipped: own.reason, message: own.message });
    options.onSkipped?.(own);
  };
  try {
    const namer = await openNamer(names, { ...options, reader, paths: sources });
    const change: Rewriter["change"] = async (id, texts, language, file) => {
      let sides: readonly Code[] = [];
      try {
        if (!kinds.some((kind) => kind.supports(language)))
          throw new SkipError("language", `none of these kinds takes ${language.title}`);
        for (const text of texts) sides = [...sides, (await reader.read(text, language)).asFile(file)];
      } catch (error) {
        if (!(error instanceof SkipError)) throw error;
        const side = sides.length > 0 ? "in its reference, " : "";
        skip({ path: id, reason: error.reason, message: side + error.message });
        return texts;
      }
      samples++;
      for (const [at, kind] of kinds.entries()) {
        if (!kind.supports(language)) continue;
        const { changed, declined, sides: next } = await rewrite(kind, id, sides, reader, { ...options, namer });
        sides = next;
        if (changed.length > 0) counts[at].samples++;
        counts[at].changed += changed.length;
        counts[at].declined += declined.length;
        for (const { reason } of declined) count(counts[at].reasons, reason);
        if (changed.length + declined.length > 0) output.append(LOG_FILE, { id, kind: kind.name, changed, declined });
      }
      return sides.map(({ text }) => text);
    };
    for (const part of parts) await part.rewrite({ change, skip, output, reader });
  } finally {
    await reader.close();
  }
  if (skipped.length === samples && skipped.at(0)?.reason === "language")
    throw new TreemillError(`Nothing in ${sources.join(", ")} can be changed: ${skipped[0].message}.`);
  if (skipped.length === samples) {
    const advice = sources.some(isTable) ? " If it is not Java, pass --language." : "";
    const first = skipped.length > 0 ? ` In ${skipped[0].path}, ${skipped[0].message}.` : "";
    throw new TreemillError(`Nothing in ${sources.join(", ")} parses.${first}${advice}`);
  }
  return { samples, kinds: counts, skipped };
}
