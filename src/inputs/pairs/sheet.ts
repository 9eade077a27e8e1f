// A file of texts, however a model or a dataset lays them out. A line's place is its meaning, so unlike mining this
// keeps empty lines, and refuses the whole file for one bad row.
import { statSync } from "node:fs";
import { TreemillError, UsageError } from "../../core/errors.js";
import { formatOfFile, type TableFormat } from "../tables/formats.js";
import { openTable } from "../tables/open-table.js";
import { tableError, type TableOptions } from "../tables/table.js";
import { textChunks, textStart } from "../tables/text-chunks.js";

/** The columns of a file that is no table. */
export const [ID, TEXT] = ["id", "text"];

export interface Sheet {
  readonly path: string;
  /** `lines` has the column TEXT, and `keyed` has ID too. */
  readonly layout: "table" | "lines" | "keyed";
  readonly columns: readonly string[];
  /** An array for each column. An empty cell is empty text. */
  read(columns: readonly string[]): Promise<string[][]>;
}

const START_BYTES = 1 << 16;
// BigCloneBench's id is two numbers.
const PAIR_AND_CLASS = /^(\d+\t\d+)\t([01])\s*$/;
const ID_AND_TEXT = /^(\S+)(?:\t(.*))?$/s;

/** `keyColumns` are those by which a header may be told from a title, the likeliest first. */
export async function openSheet(path: string, keyColumns: readonly string[]): Promise<Sheet> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(stats ? `${path} is not a plain file.` : `There is no file ${path}.`);
  const named = formatOfFile(path);
  const options: TableOptions = {
    file: path,
    name: path,
    format: named ?? "lines",
    encoding: "utf-8",
    delimiter: null,
    keyColumn: keyColumns[0],
    maxCellBytes: null,
    takesNumberLists: true,
  };
  if (named === "parquet") return tableSheet(options, named);
  const start = (await textStart(options, START_BYTES)).toString();
  const mayBeList = /^\s*\[\s*(?:"|null)/.test(start);
  const hasNoHeader = /\.tsv/i.test(path) && /^\s*\d+\t/.test(start);
  if (named && !mayBeList && !hasNoHeader) {
    const words = new Set(start.slice(0, 1024).toLowerCase().split(/\W+/));
    return tableSheet({ ...options, keyColumn: keyColumns.find((name) => words.has(name)) ?? keyColumns[0] }, named);
  }

  const lines = await readLines(options);
  const list = mayBeList && parsed(lines.join("\n"));
  if (Array.isArray(list) && (named || list.length > 1) && list.every((item) => typeof (item ?? "") === "string"))
    return inMemory(path, "lines", { [TEXT]: list.map((item: string | null) => item ?? "") });
  if (named && !hasNoHeader) return tableSheet(options, named);
  const filled = lines.filter((line) => line.trim() !== "");
  // Code may be a dictionary too, but not on every line.
  if (filled.length > 0 && filled.every((line) => /^\s*\{\s*"/.test(line) && parsed(line)))
    return tableSheet(options, "jsonl");
  return keyedSheet(path, filled) ?? inMemory(path, "lines", { [TEXT]: lines });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function readLines(options: TableOptions): Promise<string[]> {
  const decoder = new TextDecoder();
  const lines = [""];
  for await (const { bytes } of textChunks(options)) {
    const [first, ...others] = decoder.decode(bytes, { stream: true }).split("\n");
    lines[lines.length - 1] += first;
    for (const line of others) lines.push(line);
  }
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

function keyedSheet(path: string, lines: readonly string[]): Sheet | undefined {
  if (!lines.some((line) => line.includes("\t"))) return undefined;
  const pattern = lines.every((line) => PAIR_AND_CLASS.test(line)) ? PAIR_AND_CLASS : ID_AND_TEXT;
  const cells = lines.map((line) => pattern.exec(line) ?? []);
  // Code may begin with a word and a tab, but that word has no digit on every line.
  if (!cells.every(([, id]) => /\d/.test(id ?? ""))) return undefined;
  return inMemory(path, "keyed", {
    [ID]: cells.map(([, id]) => id ?? ""),
    [TEXT]: cells.map(([, , text]) => text ?? ""),
  });
}

function inMemory(path: string, layout: Sheet["layout"], cells: Record<string, string[]>): Sheet {
  return {
    path,
    layout,
    columns: Object.keys(cells),
    read: (names) => Promise.resolve(names.map((name) => cells[name])),
  };
}

async function tableSheet(given: TableOptions, format: TableFormat): Promise<Sheet> {
  const options = { ...given, format };
  const table = await openTable(options);
  return {
    path: options.file,
    layout: "table",
    columns: table.columns,
    async read(names) {
      const wanted = [...new Set(names)];
      const columns = wanted.map((): string[] => []);
      for await (const row of table.rows(wanted)) {
        if ("problem" in row) throw tableError(options, `${row.problem}.`);
        row.cells.forEach((cell, at) => columns[at].push(cell ?? ""));
      }
      if (columns[0].length === 0) throw new TreemillError(`${options.file} has no rows.`);
      return names.map((name) => columns[wanted.indexOf(name)]);
    },
  };
}
