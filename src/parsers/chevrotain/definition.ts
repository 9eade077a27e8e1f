import { NodeNames } from "../../tree/tree.js";
import { withinLimits } from "../limited.js";
import { defineParser } from "../parser.js";
import { Syntax } from "../syntax.js";
import { java } from "./java.js";
import { libraryVersion, loadLibrary } from "./library.js";
import { toTree } from "./to-tree.js";

export const chevrotain = defineParser({
  name: "chevrotain",
  description: "The npm package java-parser, built on Chevrotain. Its trees follow the grammar of the specification.",
  languages: ["java"],
  fillsHeap: true,
  status: () => ({ ready: true, version: libraryVersion() }),

  async open() {
    const parse = await loadLibrary();
    const names = new NodeNames();
    return {
      syntax: new Syntax(java, names),
      version: libraryVersion(),
      // eslint-disable-next-line @typescript-eslint/require-await -- a refusal must be a rejection
      async parse(text, seconds) {
        const cst = withinLimits(seconds, () => parse(text));
        return { tree: toTree(cst, text, names), problems: [] };
      },
      close: () => Promise.resolve(),
    };
  },
});
