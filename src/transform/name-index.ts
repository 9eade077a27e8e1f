// What the given files of one language do with names. Each file is read once, before any is changed, and leaves only
// names here, so memory follows the number of distinct names and not the size of the files.

export const WORD = /[\p{L}\p{N}_$]+/gu;

// The roles that a name can have in any language. A language adds its own.
/** Any word of a file, comments included. */
export const ANY_WORD = "word";
/** A word of a file that has no tree, and so may have any role. */
export const UNPARSED = "unparsed";
/** A string's whole text, or the end of a path such as `"lib.area"`. */
export const IN_STRING = "string";
/** The fixed start or end of a name that is put together when the program runs. */
export const [PREFIX, SUFFIX] = ["prefix", "suffix"];

/** Takes down what one file does with names. */
export interface UseRecorder {
  readonly path: string;
  readonly add: (role: string, name: string) => void;
  /** Records a relation that no renaming changes, such as that of a class to its base. */
  readonly link: (role: string, from: string, to: string) => void;
}

/** A slice of a string keeps the whole string alive, which here is a file's text. */
const detached = (name: string): string => structuredClone(name);

export class NameIndex {
  /** The new names of functions that other files can see. */
  readonly given = new Set<string>();
  /** The last number in such a name, under `abstract`. */
  lastNumber = 0;
  /** By role and name: the one file that has it, or null for several. */
  private readonly files = new Map<string, Map<string, string | null>>();
  private readonly links = new Map<string, Map<string, Set<string>>>();

  recorder(path: string): UseRecorder {
    const tableOf = <Value>(tables: Map<string, Map<string, Value>>, role: string): Map<string, Value> =>
      tables.get(role) ?? (tables.set(role, new Map()).get(role) as Map<string, Value>);
    return {
      path,
      add: (role, name) => {
        const table = tableOf(this.files, role);
        const file = table.get(name);
        if (file === undefined) table.set(detached(name), path);
        else if (file !== path) table.set(name, null);
      },
      link: (role, from, to) => {
        const table = tableOf(this.links, role);
        if (!table.has(from)) table.set(detached(from), new Set());
        if (!table.get(from)?.has(to)) table.get(from)?.add(detached(to));
      },
    };
  }

  has(role: string, name: string): boolean {
    return this.files.get(role)?.has(name) ?? false;
  }

  hasOutside(path: string, role: string, name: string): boolean {
    const file = this.files.get(role)?.get(name);
    return file !== undefined && file !== path;
  }

  /** All that have the role, or that have a link of that role. */
  names(role: string): string[] {
    return [...((this.files.get(role) ?? this.links.get(role))?.keys() ?? [])];
  }

  /** `starts`, and all that links of this role lead to from them. It stops once it has more than `most`. */
  reached(role: string, starts: Iterable<string>, most = Infinity): Set<string> {
    const reached = new Set(starts);
    for (const name of reached) {
      for (const next of this.links.get(role)?.get(name) ?? []) if (reached.add(next).size > most) return reached;
    }
    return reached;
  }
}

/** One of the files that were given together. */
export interface GivenFile {
  readonly path: string;
  readonly index: NameIndex;
}

/** The name that a string may stand for. */
export function nameInString(text: string): string | undefined {
  return /^[\p{L}\p{N}_$.:#]+$/u.test(text) ? text.split(/[.:#]/).at(-1) : undefined;
}

export function recordWords(text: string, role: string, { add }: UseRecorder): void {
  for (const word of new Set(text.match(WORD))) add(role, word);
}

export function recordUnparsed(text: string, recorder: UseRecorder): void {
  recordWords(text, UNPARSED, recorder);
  for (const [, inside] of text.matchAll(/["']([\p{L}\p{N}_$.:#]+)(?=["'])/gu))
    recorder.add(IN_STRING, nameInString(inside) ?? "");
}
