import { NodeNames } from "../../tree/tree.js";
import { dependencyFolder, manifestIn } from "../find-package.js";
import { withinLimits } from "../limited.js";
import type { ParserDefinition } from "../parser.js";
import { Syntax } from "../syntax.js";
import { loadLibrary } from "./library.js";
import { toTree, type ChevrotainGrammar } from "./to-tree.js";

const version = (): string => `java-parser ${manifestIn(dependencyFolder("java-parser")).version}`;

export const chevrotain = (grammars: Readonly<Record<string, ChevrotainGrammar>>): ParserDefinition => ({
  name: "chevrotain",
  description: "The npm package java-parser, built on Chevrotain. Its trees follow the grammar of the specification.",
  languages: Object.keys(grammars),
  fillsHeap: true,
  status: () => ({ ready: true, version: version() }),

  async open(language) {
    const grammar = grammars[language];
    const parse = await loadLibrary();
    const names = new NodeNames();
    return {
      syntax: new Syntax(grammar.table, names),
      version: version(),
      // eslint-disable-next-line @typescript-eslint/require-await -- a refusal must be a rejection
      async parse(text, seconds) {
        const cst = withinLimits(seconds, () => parse(text));
        return { tree: toTree(cst, text, names, grammar), problems: [] };
      },
      close: () => Promise.resolve(),
    };
  },
});
