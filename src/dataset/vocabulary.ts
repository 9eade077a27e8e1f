import { withRoom } from "../core/int-arrays.js";
import { fileIn, type LanguageFolder } from "./stored-file.js";
import { readRows } from "./text-files.js";

export interface VocabularyFile {
  readonly name: string;
  readonly column: string;
}

export const TOKENS: VocabularyFile = { name: "tokens.csv", column: "token" };
export const PATHS: VocabularyFile = { name: "paths.csv", column: "path" };
export const NODE_TYPES: VocabularyFile = { name: "node_types.csv", column: "node_type" };

/** The entries, indexed by id. */
export async function readVocabulary(folder: LanguageFolder, file: VocabularyFile): Promise<string[]> {
  const entries: string[] = [];
  for await (const [id, entry] of readRows(fileIn(folder, file.name))) entries[Number(id)] = entry;
  return entries;
}

/** The node types, indexed by id and unescaped. */
export async function readNodeTypes(folder: LanguageFolder): Promise<string[]> {
  return (await readVocabulary(folder, NODE_TYPES)).map(decodeURIComponent);
}

/**
 * Turns one numbering into another, asking for each number only when it is first used. So ids follow the order of the
 * samples, whatever the chunks were, and an entry that no sample uses gets none.
 */
export class Renumbering {
  /** By old id: the new id plus one, so that 0 means unassigned. */
  private known: Int32Array = new Int32Array(256);

  constructor(private readonly assign: (id: number) => number) {}

  of(id: number): number {
    if (id >= this.known.length) this.known = withRoom(this.known, id + 1);
    if (this.known[id] === 0) this.known[id] = this.assign(id) + 1;
    return this.known[id] - 1;
  }
}
