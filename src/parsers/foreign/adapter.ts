import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../core/package.js";
import type { Command } from "../../runtime/child.js";
import { installFolder, installOnce } from "../../runtime/install-once.js";
import type { ParserDefinition } from "../parser.js";
import type { SyntaxTable } from "../syntax-table.js";
import { openFastMode } from "./fast-mode.js";

export interface AdapterInfo<Name> extends Pick<ParserDefinition, "otherNames" | "description" | "parseSeconds"> {
  readonly name: Name;
  /** The pinned library, such as `javalang 0.13.0`. A function gives a version that depends on the machine. */
  readonly version: string | (() => string);
}

/** A foreign parser that comes with treemill, and is installed into the user's cache. */
export interface ParserAdapter<Name extends string = string> extends AdapterInfo<Name> {
  /** The files and folders that it is built from, relative to adapters/. A change in one makes a new install. */
  readonly sources: readonly string[];
  /** Anything else that an install depends on, such as the interpreter's version. */
  readonly variant?: () => string;
  /** Fills an empty folder, which is then moved. Throws a TreemillError that names what the user must install. */
  build(folder: string): Promise<void>;
  command(folder: string, language?: string): Command;
  /** What to tell a user whose machine lacks the program that `command` runs. */
  readonly ifMissing: string;
}

export interface AdapterDefinition extends ParserDefinition {
  /** With `--bare LIST` added, it parses the files named in LIST, one per line, and does nothing with the trees. */
  command(): Command;
}

export const adaptersFolder = join(packageRoot, "adapters");

/** `tables` has a table for each language that it reads. */
export function defineAdapter(adapter: ParserAdapter, tables: Record<string, SyntaxTable>): AdapterDefinition {
  const { name, otherNames, description, parseSeconds, version, ifMissing } = adapter;
  const sources = adapter.sources.map((source) => join(adaptersFolder, source));
  const folder = (): string => installFolder(name, sources, adapter.variant?.());
  const command = (language?: string): Command => ({ ...adapter.command(folder(), language), ifMissing });
  return {
    name,
    otherNames,
    description,
    languages: Object.keys(tables),
    parseSeconds,
    command,
    status: () => ({ ready: existsSync(folder()), version: typeof version === "string" ? version : version() }),
    async install() {
      await installOnce(folder(), (scratch) => adapter.build(scratch));
      return folder();
    },
    open: (language) => openFastMode({ name, language, command: command(language), table: tables[language] }),
  };
}
