// Reads and writes what is transformed. Bytes outside an edit stay as they were, line ends and byte order marks too.
import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TreemillError, UsageError } from "../../core/errors.js";
import type { Skipped } from "../../dataset/metadata.js";
import type { Language } from "../../languages/language.js";
import { readPairs, readSide } from "../../inputs/pairs/pair-files.js";
import { openTextTable, optionalColumn, readColumns } from "../../inputs/pairs/text-table.js";
import { lineUp } from "../../inputs/pairs/texts.js";
import { replaceFile } from "../../runtime/replace-file.js";
import { languageNamed } from "../../languages/registry.js";
import { openSources } from "../open-sources.js";
import type { TransformOptions } from "./transform.js";

export interface Rewriting extends Pick<TransformOptions, "references" | "columns" | "encoding"> {
  readonly outputDir: string;
  /** One text, or a pair. */
  readonly change: (id: string, texts: readonly string[], language: Language) => Promise<readonly string[]>;
  readonly skip: (skipped: Skipped) => void;
}

export async function rewriteFiles(
  paths: readonly string[],
  languages: readonly Language[],
  rewriting: Rewriting,
): Promise<void> {
  const { outputDir, change, skip, encoding = "utf8" } = rewriting;
  const inputs = await openSources(paths, languages);
  const archive = inputs.named.find(({ kind }) => kind === "archive");
  if (archive) throw new UsageError(`${archive.name} is an archive. Unpack it first.`);
  if (inputs.isEmpty) {
    const extensions = languages.flatMap((language) => language.extensions).join(", ");
    throw new TreemillError(`There is no file in ${paths.join(", ")} that these kinds take: ${extensions}.`);
  }
  inputs.leftovers.skipped.forEach(skip);
  for await (const { file, path, language } of inputs.sources()) {
    let bytes = readFileSync(file);
    if (encoding === "utf8" && !isUtf8(bytes)) {
      skip({
        path,
        reason: "bad encoding",
        message: "it is not UTF-8; for a one-byte encoding, pass --encoding latin1",
      });
    } else {
      const [, mark, text] = /^(\ufeff?)(.*)$/s.exec(bytes.toString(encoding)) as RegExpExecArray;
      bytes = Buffer.from(mark + (await change(path, [text], languageNamed(language)))[0], encoding);
    }
    mkdirSync(dirname(join(outputDir, path)), { recursive: true });
    writeFileSync(join(outputDir, path), bytes);
  }
}

/** Lines stay lines. A table becomes JSONL with the same columns, of which the code's and the reference's may change. */
export async function rewriteTable(path: string, language: Language, rewriting: Rewriting): Promise<void> {
  const { outputDir, change, references, columns = {} } = rewriting;
  const table = await openTextTable(path, columns.input);
  const other = optionalColumn(table, "reference", columns, { usual: ["fixed"] });
  const isPaired = references !== undefined || other !== undefined;
  const pairs = isPaired
    ? await readPairs(path, references, { columns: { ...columns, reference: other ?? columns.reference } })
    : undefined;
  const side = await readSide(path, "input", { columns });
  const name = basename(path).replace(/\.gz$/i, "");
  const rows: (readonly string[])[] = [];
  for (const [at, text] of (pairs?.inputs ?? lineUp(side, [])[0]).entries())
    rows.push(
      await change(`${name}#${side.ids?.[at] ?? at + 1}`, pairs ? [text, pairs.references[at]] : [text], language),
    );

  const writeLines = (file: string, place: number, ids?: readonly string[]): Promise<void> =>
    replaceFile(
      join(outputDir, basename(file).replace(/\.gz$/i, "")),
      /\.json(?:\.gz)?$/i.test(file)
        ? JSON.stringify(rows.map((row) => row[place]))
        : rows.map((row, at) => `${ids ? `${ids[at]}\t` : ""}${row[place]}\n`),
    );
  if (references !== undefined) await writeLines(references, 1);
  if (!table.hasHeader) return writeLines(path, 0, side.ids);
  const cells = await readColumns(table, table.columns);
  const lines = rows.map(([code, reference], at) => {
    const row = Object.fromEntries(table.columns.map((column, place) => [column, cells[place]?.[at]]));
    return `${JSON.stringify({ ...row, [side.column as string]: code, ...(other && { [other]: reference }) })}\n`;
  });
  await replaceFile(join(outputDir, `${name.replace(/\.\w+$/, "")}.jsonl`), lines);
}
