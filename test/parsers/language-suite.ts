// What every parser of a language must do. tree-sitter is the reference, and each language's test pins what it gives.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeFunctions, storedLeaves } from "../../bench/compare-trees.js";
import { listParsers, openParser, splitFunctions } from "../../src/index.js";
import { isInstalled, mined, root } from "../support.js";
import { maskedTree } from "./name-uses.js";
import { signature } from "./signature.js";

const NEED_PYTHON = ["python_ast", "srcml"];
const TELLS_DELIMITERS =
  /(arguments|parameters|(argument|parameter)_list|block|condition|expr_stmt|expression_statement)$/;
const shapeOf = (tree) =>
  tree.root.subtree().map(({ type, field, text, index }) => [type, field, text, tree.size[index]]);

/**
 * - `fixtures`: by the name of a file in test/fixtures/languages, the signature of each of its functions.
 * - `masks`: a source whose first function is `f`, and how many tokens `recursive` and `all` mask in it.
 * - `leaves`: a source, and its stored tokens under tree-sitter, with spaces between.
 * - `broken`: sources that every parser must refuse.
 * - `only`: the parsers to run, by default all that the language has.
 */
export function describeLanguage(language, { fixtures, masks, leaves, broken, only }) {
  const names = only ?? listParsers().flatMap((pair) => (pair.language === language ? pair.parser : []));
  const textOf = (file) => readFileSync(join(root, "test/fixtures/languages", file), "utf8");
  const files = Object.keys(fixtures);

  for (const name of names) {
    const isSkipped = NEED_PYTHON.includes(name) && !process.env.CI && !isInstalled("python3");
    if (isSkipped) console.warn(`Skipping ${name}: Python is not installed.`);

    describe.skipIf(isSkipped)(`${language} under ${name}`, () => {
      let parser, reference;
      beforeAll(async () => {
        [parser, reference] = [await openParser(name, language), await openParser("tree_sitter", language)];
      });
      afterAll(() => parser?.close());

      async function parse(text, using = parser, file) {
        const { tree, problems } = await using.parse(text, 120, file);
        expect(problems).toEqual([]);
        return { tree, parser: using };
      }

      test.each(files)("%s has these functions, where tree-sitter has them", async (file) => {
        const ours = await parse(textOf(file), parser, file);
        expect(splitFunctions(ours.tree, parser.syntax).map(signature)).toEqual(fixtures[file]);
        expect([...describeFunctions(ours)]).toEqual([
          ...describeFunctions(await parse(textOf(file), reference, file)),
        ]);
      });

      test.each(files)("%s loses no name or number, and has its nodes within their parents", async (file) => {
        const [ours, theirs] = [await parse(textOf(file), parser, file), await parse(textOf(file), reference, file)];
        const kept = new Set(storedLeaves(ours).map(({ token }) => token));
        const wanted = storedLeaves(theirs).filter(({ type }) => /identifier$|^(integer|number)/.test(type));
        expect(wanted.map(({ token }) => token).filter((token) => !kept.has(token))).toEqual([]);
        const { start, end, parent } = ours.tree;
        const outside = ours.tree.root
          .subtree()
          .filter(({ index }) => index > 0 && (start[index] < start[parent[index]] || end[index] > end[parent[index]]));
        expect(outside.map(({ type, text }) => `${type}: ${text}`)).toEqual([]);
      });

      test.each(files)("%s drops punctuation and comments, or keeps comments whole", async (file) => {
        const [ours, theirs] = [await parse(textOf(file), parser, file), await parse(textOf(file), reference, file)];
        const commentsOf = (parsed, comments) =>
          storedLeaves(parsed, comments)
            .filter(({ tree, index }) => parsed.parser.syntax.isComment(tree, index))
            .map(({ token }) => token.trim())
            .sort();
        expect(
          storedLeaves(ours)
            // These nodes tell their own delimiters. meaning.slow.test.ts checks that the others keep what they need.
            .filter(({ token, parent }) => /^[(){};,]$/.test(token) && TELLS_DELIMITERS.test(parent.type))
            .map(({ parent }) => parent.text),
        ).toEqual([]);
        expect(commentsOf(ours, "drop")).toEqual([]);
        expect(commentsOf(ours, "keep")).toEqual(commentsOf(theirs, "keep"));
      });

      test.each(masks)("masks %j", async (source, recursive, all) => {
        const { tree } = await parse(source);
        const counted = (mask, token) =>
          maskedTree(tree, parser.syntax, language, mask)
            .root.leaves()
            .filter((leaf) => leaf.token === token).length;
        const masked = ["declaration", "recursive", "all"].map((mask) => counted(mask, "METHOD_NAME"));
        expect([...masked, counted("all", "f")]).toEqual([1, recursive, all, 0]);
      });

      test.each(broken)("a syntax error is noticed: %j", async (text) => {
        const refusal = parser.parse(text, 120).then(
          ({ problems }) => problems.length > 0,
          (error) => error.reason === "syntax error",
        );
        expect(await refusal).toBe(true);
      });

      test("an empty file is no error", async () => {
        expect(describeFunctions(await parse("")).size).toBe(0);
      });

      test("mining gives tree-sitter's metadata, with a BOM and CRLF too", async () => {
        const described = async (parserName, save) => {
          const sources = Object.fromEntries(files.map((file) => [file, save(textOf(file))]));
          const config = { parser: { name: parserName, languages: [language] }, label: { constructors: true } };
          const { samples, skipped } = await mined(sources, config);
          expect(skipped).toEqual([]);
          // `otherTokens` is what the path contexts lack, so it goes with the parser's tree.
          return (await samples()).map(({ metadata }) => ({
            ...metadata,
            range: metadata.range.end.l,
            otherTokens: undefined,
          }));
        };
        expect(await described(name, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(
          await described("tree_sitter", (text) => text),
        );
      });

      if (name !== "tree_sitter") return;

      test.each(leaves)("the tokens of %j", async (source, tokens) => {
        expect(
          storedLeaves(await parse(source))
            .map(({ token }) => token)
            .join(" "),
        ).toBe(tokens);
      });

      test("WebAssembly gives the same trees", async () => {
        const wasm = await openParser(name, language, { runtime: "wasm" });
        for (const [text, file] of [...files.map((file) => [textOf(file), file]), ...broken.map((text) => [text])]) {
          const [ours, theirs] = [await wasm.parse(text, 120, file), await parser.parse(text, 120, file)];
          expect([shapeOf(ours.tree), ours.problems]).toEqual([shapeOf(theirs.tree), theirs.problems]);
        }
        await wasm.close();
      });
    });
  }
}
