import type { Random } from "../core/random.js";
import type { Code } from "./code.js";
import { ANY_WORD, WORD } from "./name-index.js";
import type { Site } from "./site.js";

/** Offers new names for a site, the best first. */
export type Namer = (code: Code, site: Site, random: Random) => Promise<Iterable<string>> | Iterable<string>;

/** Every word of the code, comments and strings included. A name that is none of them cannot shadow or be shadowed. */
export class TakenNames {
  private readonly words: Set<string>;
  private readonly code: Code;
  /** For each name that was wanted, the last number that it got. */
  private readonly numbers = new Map<string, number>();

  constructor(sides: readonly Code[]) {
    [this.code] = sides;
    const { keywords = "", renaming } = this.code.rules;
    const texts = [...sides.map(({ text }) => text), keywords, renaming?.reserved ?? ""];
    this.words = new Set(texts.flatMap((text) => text.match(WORD) ?? []));
  }

  /** A name that other files can see (`isSeen`) must be new to them too. */
  isFree(name: string, isSeen = false): boolean {
    const { file, rules } = this.code;
    if (!/^(?!__)[A-Za-z_]\w*$/.test(name) || this.words.has(name)) return false;
    if (!this.fits(name) || rules.renaming?.isTaken?.(this.code, name, isSeen)) return false;
    return !(isSeen && file && (file.index.has(ANY_WORD, name) || file.index.given.has(name)));
  }

  /** Takes `wanted`, with a number after it if it is not free. */
  take(wanted: string, isSeen = false): string {
    let [name, number] = [wanted, this.numbers.get(wanted) ?? 1];
    while (!this.isFree(name)) name = `${wanted}${++number}`;
    this.numbers.set(wanted, number);
    this.words.add(name);
    if (isSeen) this.code.file?.index.given.add(name);
    return name;
  }

  /** Takes the next of `PREFIX_1`, `PREFIX_2` and so on. For names that other files see, the count runs over all files. */
  takeNumbered(wanted: string, isSeen = false): string {
    const prefix = this.fits(wanted) ? wanted : wanted.toLowerCase();
    const index = isSeen ? this.code.file?.index : undefined;
    let number = index?.lastNumber ?? this.numbers.get(`${prefix}_`) ?? 0;
    while (!this.isFree(`${prefix}_${++number}`, isSeen));
    if (index) index.lastNumber = number;
    else this.numbers.set(`${prefix}_`, number);
    return this.take(`${prefix}_${number}`, isSeen);
  }

  /** The first `count` offered names that are free, filled up with random ones. It takes none of them. */
  freeAmong(offered: Iterable<string>, count: number, random: Random, isSeen = false): string[] {
    const free = new Set<string>();
    for (const name of offered) if (this.isFree(name, isSeen) && free.add(name).size === count) break;
    for (let draws = 0; free.size < count; draws++) {
      // There are 343,000 names of three syllables, which a large input can use up.
      const name = randomName(random, 3 + Math.floor(draws / (10 * count)));
      if (this.isFree(name, isSeen)) free.add(name);
    }
    return [...free];
  }

  private fits(name: string): boolean {
    return this.code.rules.renaming?.newNames?.test(name) ?? true;
  }
}

function randomName(random: Random, syllables: number): string {
  const letter = (letters: string): string => letters[random.below(letters.length)];
  return Array.from({ length: syllables }, () => letter("bdfgklmnprstvz") + letter("aeiou")).join("");
}

export const randomNames: Namer = () => [];

export interface CorpusNames {
  readonly variables: readonly string[];
  readonly functions: readonly string[];
}

const MOST_DRAWS = 1000;

/** Each name is as likely as any other. */
export function corpusNames({ variables, functions }: CorpusNames): Namer {
  return function* (_, { renames }, random) {
    const names = renames === "variable" ? variables : functions;
    for (let draw = 0; draw < MOST_DRAWS && names.length > 0; draw++) yield names[random.below(names.length)];
  };
}
