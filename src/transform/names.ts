import type { Random } from "../core/random.js";
import { WORD, type Code } from "./code.js";
import type { Site } from "./site.js";

/** Offers new names for a site, the best first. */
export type Namer = (code: Code, site: Site, random: Random) => Promise<Iterable<string>> | Iterable<string>;

/** Every word of the code, comments and strings included. A name that is none of them cannot shadow or be shadowed. */
export class TakenNames {
  private readonly words: Set<string>;

  constructor(sides: readonly Code[]) {
    const { keywords = "", renaming } = sides[0].rules;
    const texts = [...sides.map(({ text }) => text), keywords, renaming?.reserved ?? ""];
    this.words = new Set(texts.flatMap((text) => text.match(WORD) ?? []));
  }

  isFree(name: string): boolean {
    return /^(?!__)[A-Za-z_]\w*$/.test(name) && !this.words.has(name);
  }

  /** Takes `wanted`, with a number after it if it is not free. */
  take(wanted: string): string {
    let name = wanted;
    for (let number = 2; !this.isFree(name); number++) name = `${wanted}${number}`;
    this.words.add(name);
    return name;
  }

  /** The first `count` offered names that are free, filled up with random ones. It takes none of them. */
  freeAmong(offered: Iterable<string>, count: number, random: Random): string[] {
    const free = new Set<string>();
    for (const name of offered) if (this.isFree(name) && free.add(name).size === count) break;
    while (free.size < count) {
      const name = randomName(random);
      if (this.isFree(name)) free.add(name);
    }
    return [...free];
  }
}

function randomName(random: Random): string {
  const letter = (letters: string): string => letters[random.below(letters.length)];
  return Array.from({ length: 3 }, () => letter("bdfgklmnprstvz") + letter("aeiou")).join("");
}

export const randomNames: Namer = () => [];

export interface CorpusNames {
  readonly variables: readonly string[];
  readonly functions: readonly string[];
}

const MOST_DRAWS = 1000;

/** Each name is as likely as any other. */
export function corpusNames({ variables, functions }: CorpusNames): Namer {
  return function* (code, { node }, random) {
    const isVariable = /^(?:local|parameter|pattern)$/.test(code.variables.byLeaf.get(node.index)?.kind ?? "");
    const names = isVariable ? variables : functions;
    for (let draw = 0; draw < MOST_DRAWS && names.length > 0; draw++) yield names[random.below(names.length)];
  };
}
