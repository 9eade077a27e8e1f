import { expect, test } from "vitest";
import { listParsers, openParser, splitFunctions } from "../../src/index.js";
import { findDoc } from "../../src/languages/find-doc.js";
import { isInstalled } from "../support.js";
import { documented, expectedDocs } from "./docstring-sources.js";

const hasToolchains = isInstalled("javac", "-version") && isInstalled("mvn") && isInstalled("python3");

for (const { parser: name, language, ready } of listParsers().filter(({ parser }) => parser !== "tree_sitter")) {
  test.skipIf(!ready && !hasToolchains && !process.env.CI)(`${name} finds the same docs in ${language}`, async () => {
    const parser = await openParser(name, language);
    try {
      const { tree } = await parser.parse(documented[language], 120);
      const docs = splitFunctions(tree, parser.syntax).map(
        (info) => [info.name, findDoc(info, parser.syntax, language)] as const,
      );
      const texts = Object.fromEntries(docs.map(([key, doc]) => [key, doc?.text]));
      expect(texts).toStrictEqual(expectedDocs(documented[language]));
      // What is hidden from a sample must hold the doc.
      for (const [, doc] of docs) if (doc) expect(doc.nodes.map((node) => tree.textOf(node)).join()).toContain("Doc ");
    } finally {
      await parser.close();
    }
  });
}
