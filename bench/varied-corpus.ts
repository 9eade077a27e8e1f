// A large corpus from a small one. Each copy spells its identifiers and strings in an alphabet of its own, so sizes and
// subtoken counts stay, and every copy brings as many new tokens as the first. Real vocabularies grow more slowly.
// Some operators and keywords are exchanged too, which gives new paths. The copies parse, but would not compile.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { Random } from "../src/core/random.js";
import { cacheFolder } from "../src/runtime/cache.js";
import { javaFilesIn } from "./corpus.js";

const KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum exports extends
  false final finally float for goto if implements import instanceof int interface long module native new non null open
  opens package permits private protected provides public record requires return sealed short static strictfp super
  switch synchronized this throw throws to transient transitive true try uses var void volatile when while with
  yield`.split(/\s+/),
);

/** Any member of a group can stand where another does. An operator counts only between spaces. */
const GROUPS = [
  ["byte", "short", "int", "long", "char"],
  ["float", "double"],
  ["true", "false"],
  ["public", "protected", "private"],
  ["+", "-"],
  ["*", "/", "%"],
  ["==", "!="],
  ["<=", ">="],
  ["&&", "||"],
  ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="],
];
const GROUP_OF = new Map(GROUPS.flatMap((group) => group.map((member) => [member, group] as const)));

const COMMENT = /\/\/.*|\/\*[^]*?\*\//;
const STRING = /"""(?:[^\\]|\\[^])*?"""|"(?:[^"\\\n]|\\.)*"/;
const CHARACTER_OR_NUMBER = /'(?:[^'\\\n]|\\.)+'|\d[\w.]*/;
const WORD = /[A-Za-z_$][\w$]*/;
const OPERATOR = /(?<= )[-+*/%=!<>&|^]{1,2}(?= )/;
const ESCAPE = /\\u+\w{4}|\\[^]/;
const TOKEN = new RegExp(
  `${COMMENT.source}|${CHARACTER_OR_NUMBER.source}|${ESCAPE.source}|(${STRING.source})|(${WORD.source}|${OPERATOR.source})`,
  "g",
);
const LETTER_OR_ESCAPE = new RegExp(`${ESCAPE.source}|[A-Za-z]`, "g");

export interface VariedCorpus {
  readonly all: string;
  /** One of its copies. */
  readonly one: string;
}

/** Makes the copies in the cache, once. */
export function getVariedCorpus(source: string, copies: number): VariedCorpus {
  const all = join(cacheFolder(), "bench", `jdk-${basename(source)}-varied-${copies}`);
  if (!existsSync(all)) {
    const scratch = mkdtempSync(`${all}-`);
    try {
      const files = javaFilesIn(source);
      for (let copy = 0; copy < copies; copy++) {
        const vary = variation(copy);
        for (const file of files) {
          const target = join(scratch, `copy-${copy}`, relative(source, file));
          mkdirSync(dirname(target), { recursive: true });
          writeFileSync(target, vary(readFileSync(file, "latin1")), "latin1");
        }
      }
      renameSync(scratch, all);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  return { all, one: join(all, "copy-0") };
}

function variation(seed: number): (source: string) => string {
  const respell = alphabet(seed);
  const names = new Map<string, string>();
  function rename(name: string): string {
    let renamed = respell(name);
    // Going on along the cycle keeps two names apart.
    while (KEYWORDS.has(renamed)) renamed = respell(renamed);
    names.set(name, renamed);
    return renamed;
  }
  return (source) => {
    let lastName = "";
    return source.replace(TOKEN, (token, string?: string, word?: string) => {
      if (string !== undefined) return respell(string);
      if (word === undefined) return token;
      const group = GROUP_OF.get(word);
      // The name before it decides, so that most duplicates within a copy stay duplicates.
      if (group) return group[new Random(seed, lastName + word).below(group.length)];
      if (KEYWORDS.has(word) || !WORD.test(word)) return word;
      lastName = word;
      return names.get(word) ?? rename(word);
    });
  };
}

/** Exchanges letters one for one, and keeps their case. */
function alphabet(seed: number): (text: string) => string {
  const shuffled = new Random(seed).shuffle(new Int32Array(26).map((_, letter) => letter));
  const letters = new Map<string, string>();
  for (const first of ["a", "A"].map((letter) => letter.charCodeAt(0))) {
    shuffled.forEach((to, from) => letters.set(String.fromCharCode(first + from), String.fromCharCode(first + to)));
  }
  return (text) => text.replace(LETTER_OR_ESCAPE, (found) => letters.get(found) ?? found);
}
