import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { Child, ChildFailure } from "../../runtime/child.js";
import { Reaper } from "../../runtime/reaper.js";
import { NodeNames } from "../../tree/tree.js";
import type { ParseResult, Parser } from "../parser.js";
import { Syntax } from "../syntax.js";
import { ProtocolError, onceMoreIfKilled, parseAnswer, skipFor } from "./answers.js";
import type { ForeignSetup } from "./fast-mode.js";
import { readNodeList } from "./node-list.js";
import type { OffsetUnit } from "./offsets.js";

/** A parser that is run once for each file, as astminer runs one. */
export function openSimpleMode({ name, language, command, table }: ForeignSetup, unit: OffsetUnit): Parser {
  const names = new NodeNames();

  async function run(file: string, text: string, seconds: number | null): Promise<ParseResult> {
    const reaper = new Reaper();
    const child = new Child({ ...command, argv: [...command.argv, file] }, reaper);
    try {
      return { tree: readNodeList(parseAnswer(await child.readAll(seconds)), text, names, unit), problems: [] };
    } catch (error) {
      if (error instanceof ChildFailure && error.kind === "not started") {
        throw new TreemillError(`The parser ${name} did not start: ${error.message}`);
      }
      throw error instanceof ProtocolError || error instanceof ChildFailure ? skipFor(error, child) : error;
    } finally {
      await reaper.close();
    }
  }

  return {
    syntax: new Syntax(table, names),
    version: command.argv.join(" "),
    async parse(text, seconds = null, path) {
      // An archive's entry has a path, but no file.
      if (path !== undefined && existsSync(path) && (await readFile(path)).equals(Buffer.from(text)))
        return onceMoreIfKilled(() => run(resolve(path), text, seconds));
      // Positions must be those of `text`, so a file with a BOM, CRLF or another encoding is passed as a clean copy.
      const folder = await mkdtemp(join(tmpdir(), "treemill-"));
      try {
        const copy = join(folder, basename(path ?? `source.${language}`));
        await writeFile(copy, text);
        return await onceMoreIfKilled(() => run(copy, text, seconds));
      } finally {
        await rm(folder, { recursive: true });
      }
    },
    close: () => Promise.resolve(),
  };
}
