// Under every parser, two programs that differ have stored trees that differ.
import { join } from "node:path";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sourceFilesIn } from "../../bench/languages-corpus.js";
import { describeMutant, findCollisions, storedTree } from "../../bench/mutants/collisions.js";
import { makeMutants } from "../../bench/mutants/mutate.js";
import { listParsers, openParser } from "../../src/index.js";
import { isInstalled, root } from "../support.js";
import { differentPrograms, readByOne, subtleMutants } from "./different-programs.js";

const MUTANTS = 300;

const hasJvm = isInstalled("javac", "-version") && isInstalled("mvn");
const hasPython = isInstalled("python3");
const hasToolchain = (parser) =>
  /^(javaparser|jdt|spoon|psi)$/.test(parser) ? hasJvm : !/^(javalang|srcml|python_ast)$/.test(parser) || hasPython;

const made = new Map();

async function mutantsOf(language) {
  if (!made.has(language)) {
    const files = ["test/fixtures", "examples"].flatMap((name) => sourceFilesIn(join(root, name), language));
    const sources = files.map((file) => readFileSync(file, "utf8"));
    const treeSitter = await openParser("tree_sitter", language);
    made.set(language, await makeMutants(sources, language, treeSitter, { count: MUTANTS, seed: 1 }));
    await treeSitter.close();
  }
  return made.get(language);
}

for (const { parser: name, language } of listParsers()) {
  const isSkipped = !hasToolchain(name) && !process.env.CI;
  if (isSkipped) console.warn(`Skipping ${name}: its toolchain is not installed.`);

  describe.skipIf(isSkipped)(`${name} ${language}`, () => {
    let parser;
    beforeAll(async () => {
      parser = await openParser(name, language);
    });
    afterAll(() => parser?.close());

    test("small programs that differ are stored differently", async () => {
      const faults = [];
      for (const group of [...differentPrograms[language], ...(readByOne[`${name} ${language}`] ?? [])]) {
        const programByTree = new Map();
        for (const program of group) {
          const tree = await storedTree(parser, program);
          // These two know only older Java.
          if (tree === undefined && /^(javalang|srcml)$/.test(name) && /case .* ->/.test(program)) continue;
          if (tree === undefined) faults.push(`refused: ${program}`);
          else if (programByTree.has(tree)) faults.push(`${programByTree.get(tree)}  is stored as  ${program}`);
          programByTree.set(tree, program);
        }
      }
      expect(faults).toEqual([]);
    });

    const subtle = name === "tree_sitter" ? (subtleMutants[language] ?? []) : [];
    test.each(subtle)("the mutants of %j include %j, and none is stored as it is", async (original, mutant) => {
      const mutants = await makeMutants([original], language, parser, { count: 100, seed: 1 });
      expect(mutants.map(({ text }) => text)).toContain(mutant);
      expect((await findCollisions(parser, mutants)).collisions.map(describeMutant)).toEqual([]);
    });

    test("no mutant of the fixtures is stored as its original is", async () => {
      const { tried, collisions } = await findCollisions(parser, await mutantsOf(language));
      expect(collisions.map(describeMutant)).toEqual([]);
      expect(tried).toBeGreaterThan(MUTANTS / 3);
    });
  });
}
