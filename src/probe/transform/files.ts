// Reads and writes what is transformed. Bytes outside an edit stay as they were, line ends and byte order marks too.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { TreemillError, UsageError } from "../../core/errors.js";
import type { Skipped } from "../../dataset/metadata.js";
import { Inputs } from "../../inputs/inputs.js";
import { expandInput } from "../../inputs/named-inputs.js";
import type { CodeReader } from "../../languages/code-reader.js";
import type { Language } from "../../languages/language.js";
import { languageNamed } from "../../languages/registry.js";
import type { Output } from "../../runtime/output/output.js";
import type { GivenFile } from "../../transform/name-index.js";
import { GivenFiles } from "./given-files.js";

const MOST_FILE_BYTES = 10_000_000;
const MOST_READ_BYTES = 100_000_000;

export interface Rewriter {
  /** One text, or a pair. */
  readonly change: (
    id: string,
    texts: readonly string[],
    language: Language,
    file?: GivenFile,
  ) => Promise<readonly string[]>;
  readonly reader: CodeReader;
  readonly skip: (skipped: Skipped) => void;
  readonly output: Output;
}

/** Some source files, or a table. */
export interface Rewritable {
  /** Of the files that it will write. */
  readonly names: readonly string[];
  rewrite(rewriter: Rewriter): Promise<void>;
}

export async function openFiles(
  paths: readonly string[],
  languages: readonly Language[],
  { encoding = "utf8" }: { readonly encoding?: BufferEncoding },
): Promise<Rewritable> {
  const absent = paths.find((path) => expandInput(path).length === 0);
  if (absent !== undefined) throw new UsageError(`There is no file or folder ${absent}.`);
  const reading = { maxFileBytes: MOST_FILE_BYTES, encoding: "utf-8", include: [], exclude: [], columns: {} };
  const inputs = await Inputs.open(paths, { ...reading, languages, poolsHoldouts: true });
  const archive = inputs.named.find(({ kind }) => kind === "archive");
  if (archive) throw new UsageError(`${archive.name} is an archive. Unpack it first.`);
  if (inputs.isEmpty) {
    const extensions = languages.flatMap((language) => language.extensions).join(", ");
    throw new TreemillError(`There is no file in ${paths.join(", ")} that these kinds take: ${extensions}.`);
  }
  /** A file that is too large or not UTF-8 is not changed, but its uses of names count. */
  async function readAll(reader: CodeReader): Promise<GivenFiles> {
    const given = new GivenFiles(reader);
    const own = new Map(inputs.listed.map(({ path, language }) => [path, language]));
    for (const language of [...new Set(own.values())].map(languageNamed)) {
      const users = (await language.renaming?.())?.default.usedFrom?.map(languageNamed) ?? [];
      const all = [...new Set([language, ...users])];
      const wider = { ...reading, maxFileBytes: MOST_READ_BYTES, languages: all, poolsHoldouts: true };
      for await (const { file, path } of (await Inputs.open(paths, wider)).sources()) {
        const text = readFileSync(file)
          .toString(encoding)
          .replace(/^\ufeff/, "");
        await given.add(path, text, language, own.get(path) === language.name);
      }
    }
    return given;
  }
  async function rewrite({ change, skip, output, reader }: Rewriter): Promise<void> {
    const given = await readAll(reader);
    inputs.leftovers.skipped.forEach(skip);
    for await (const { file, path, language } of inputs.sources()) {
      let bytes = readFileSync(file);
      if (encoding !== "latin1" && !isUtf8(bytes)) {
        skip({
          path,
          reason: "bad encoding",
          message: "it is not UTF-8; for a one-byte encoding, pass --encoding latin1",
        });
      } else {
        const [, mark, text] = /^(\ufeff?)(.*)$/s.exec(bytes.toString(encoding)) as RegExpExecArray;
        const own = languageNamed(language);
        bytes = Buffer.from(mark + (await change(path, [text], own, given.find(path, own)))[0], encoding);
      }
      output.stageNow(path, bytes);
    }
  }
  return { names: inputs.listed.map(({ path }) => path), rewrite };
}
