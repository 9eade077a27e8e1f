import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../core/package.js";
import type { Command } from "../../runtime/child.js";
import { installFolder, installOnce } from "../../runtime/install-once.js";
import type { ParserDefinition } from "../parser.js";
import type { SyntaxTable } from "../syntax-table.js";
import { openFastMode } from "./fast-mode.js";

/** A foreign parser that comes with treemill, and is installed into the user's cache. */
export interface Adapter {
  readonly name: string;
  readonly otherNames?: readonly string[];
  readonly description: string;
  /** The pinned library, such as `javalang 0.13.0`. */
  readonly version: string;
  readonly parseSeconds?: number;
  /** By language. */
  readonly tables: Readonly<Record<string, SyntaxTable>>;
  /** The files and folders that it is built from, relative to adapters/. A change in one makes a new install. */
  readonly sources: readonly string[];
  /** Anything else that an install depends on, such as the interpreter's version. */
  readonly variant?: () => string;
  /** Fills an empty folder, which is then moved. Throws a TreemillError that names what the user must install. */
  build(folder: string): Promise<void>;
  command(folder: string): Command;
  /** What to tell a user whose machine lacks the program that `command` runs. */
  readonly ifMissing: string;
}

export interface AdapterDefinition extends ParserDefinition {
  /** With `--bare LIST` added, it parses the files named in LIST, one a line, and does nothing with the trees. */
  command(): Command;
}

export const adaptersFolder = join(packageRoot, "adapters");

export function defineAdapter(adapter: Adapter): AdapterDefinition {
  const { name, otherNames, description, version, tables, ifMissing } = adapter;
  const sources = adapter.sources.map((source) => join(adaptersFolder, source));
  const folder = (): string => installFolder(name, sources, adapter.variant?.());
  const command = (): Command => ({ ...adapter.command(folder()), ifMissing });
  return {
    name,
    otherNames,
    description,
    languages: Object.keys(tables),
    parseSeconds: adapter.parseSeconds,
    command,
    status: () => ({ ready: existsSync(folder()), version }),
    async install() {
      await installOnce(folder(), (scratch) => adapter.build(scratch));
      return folder();
    },
    open: (language) => openFastMode({ name, language, command: command(), table: tables[language] }),
  };
}
