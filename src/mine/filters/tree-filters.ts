import { upperBound, wholeNumber } from "../../core/step.js";
import { treeDepth } from "../../tree/metrics.js";
import { defineFilter, isBetween } from "./filter.js";

const byTreeSize = defineFilter({
  name: "by tree size",
  description: "Drops trees that have too few or too many nodes.",
  options: (z) => ({
    minTreeSize: wholeNumber(z).default(0).describe("The fewest nodes."),
    maxTreeSize: upperBound(z, 0).describe("The most nodes."),
  }),
  keep: ({ tree }, { minTreeSize, maxTreeSize }) => isBetween(tree.nodeCount, minTreeSize, maxTreeSize),
});

const byTreeDepth = defineFilter({
  name: "by tree depth",
  description: "Drops trees that are too shallow or too deep. A lone root has depth 1.",
  options: (z) => ({
    minTreeDepth: wholeNumber(z).default(0).describe("The least depth."),
    maxTreeDepth: upperBound(z, 0).describe("The greatest depth."),
  }),
  keep: ({ tree }, { minTreeDepth, maxTreeDepth }) => isBetween(treeDepth(tree), minTreeDepth, maxTreeDepth),
});

const byWordsNumber = defineFilter({
  name: "by words number",
  description: "Drops trees in which a token has too many subtokens.",
  options: (z) => ({ maxTokenWordsNumber: wholeNumber(z, 1).describe("The most subtokens in one token.") }),
  keep({ tree, tokens }, { maxTokenWordsNumber }) {
    for (let node = 0; node < tree.nodeCount; node++) {
      if (tokens.countWords(tree, node) > maxTokenWordsNumber) return false;
    }
    return true;
  },
});

export const treeFilters = [byTreeSize, byTreeDepth, byWordsNumber];
