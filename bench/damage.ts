import { readFileSync, statSync } from "node:fs";
import { grouped } from "../src/core/counting.js";
import { Random } from "../src/core/random.js";
import { openParser } from "../src/languages/parsers.js";
import { languages } from "../src/languages/registry.js";
import type { Corpus } from "./corpus.js";
import { deleteTokens } from "./deletions.js";
import { getLanguageCorpus, sourceFilesIn } from "./languages-corpus.js";
import { heading } from "./report.js";

/** The rules were written from the deletions of seeds 1 and 2. */
const SEED = 3;
const FILES = 80;
const TOKENS_PER_FILE = 12;
const OUTCOMES = ["wrong", "uncounted", "headless", "extra", "doubted"] as const;

/** Deletes one token at a time from real files, and counts the deletions after which a function is misjudged. */
export async function damage({ corpus }: { corpus: Corpus }): Promise<void> {
  heading("Deletions that give a syntax error, and those after which a function is misjudged\n");
  console.log(`| Language | Deletions | ${OUTCOMES.join(" | ")} |\n| --- |${" --: |".repeat(OUTCOMES.length + 1)}`);
  for (const { name, title, heads } of languages) {
    const random = new Random(SEED, name);
    const draw = <Item>(items: readonly Item[]): Item => items[random.below(items.length)];
    // Every other one is a token that opens or closes something.
    const pick = <Token extends { token: string }>(tokens: Token[]): Token[] => {
      const brackets = tokens.filter(({ token }) => /^([{}():]|end|do|if)$/.test(token));
      return Array.from({ length: brackets.length > 0 ? TOKENS_PER_FILE : 0 }, (_, at) =>
        draw(at % 2 ? tokens : brackets),
      );
    };
    const folder = name === "java" ? corpus.benchmark : await getLanguageCorpus(name);
    const files = sourceFilesIn(folder, name).filter(
      (file) => statSync(file).size > 1500 && statSync(file).size < 16_000,
    );
    const parser = await openParser("tree_sitter", name);
    const counts = [0, ...OUTCOMES.map(() => 0)];
    for (const path of Array.from({ length: FILES }, () => draw(files))) {
      const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
      for await (const deletion of deleteTokens(parser, heads, { path, text }, pick)) {
        counts[0]++;
        OUTCOMES.forEach((outcome, at) => (counts[at + 1] += Math.min(deletion[outcome].length, 1)));
      }
    }
    console.log(`| ${title} | ${counts.map(grouped).join(" | ")} |`);
  }
}
