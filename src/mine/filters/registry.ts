import { upperBound, wholeNumber } from "../../core/step.js";
import { treeDepth } from "../../tree/metrics.js";
import { countWords } from "../../tree/normalization.js";
import { byLabel } from "./by-label.js";
import { defineFilter, defineFunctionFilter, type Filter } from "./filter.js";

function isBetween(value: number, least: number, most: number | null): boolean {
  return value >= least && (most === null || value <= most);
}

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

const byFunctionNameLength = defineFunctionFilter({
  name: "by function name length",
  description: "Drops functions whose name has too few or too many subtokens.",
  options: (z) => ({
    minWordsNumber: wholeNumber(z).default(0).describe("The fewest subtokens."),
    maxWordsNumber: upperBound(z, 0).describe("The most subtokens."),
  }),
  keep: ({ function: { name }, tokens }, { minWordsNumber, maxWordsNumber }) =>
    isBetween(countWords(name, tokens.normalization), minWordsNumber, maxWordsNumber),
});

const byBodyLength = defineFunctionFilter({
  name: "by body length",
  description: "Drops functions whose body spans too few or too many lines, its braces included. No body counts as 0.",
  options: (z) => ({
    minLines: wholeNumber(z).default(0).describe("The fewest lines."),
    maxLines: upperBound(z, 0).describe("The most lines."),
  }),
  keep({ function: { body }, lines }, { minLines, maxLines }) {
    const range = body && lines.range(body.tree.start[body.index], body.tree.end[body.index]);
    return isBetween(range ? range.end.l - range.start.l + 1 : 0, minLines, maxLines);
  },
});

/** `@java.lang.Override` is `override`. */
function simpleName(annotation: string): string {
  return annotation.replace(/^.*[@.]/, "").toLowerCase();
}

const byAnnotations = defineFunctionFilter({
  name: "by annotations",
  description: "Drops functions that have one of these annotations.",
  options: (z) => ({
    annotations: z.array(z.string()).describe("Simple names, such as `Override`, in upper or lower case."),
  }),
  keep: (sample, { annotations }) =>
    !sample.function.annotations.some((own) => annotations.some((listed) => simpleName(listed) === simpleName(own))),
});

const byModifiers = defineFunctionFilter({
  name: "by modifiers",
  description: "Drops functions that have one of these modifiers written on them.",
  options: (z) => ({
    modifiers: z.array(z.string()).describe("Such as `abstract` or `private`, in upper or lower case."),
  }),
  keep: (sample, { modifiers }) =>
    !sample.function.modifiers.some((own) => modifiers.some((listed) => listed.toLowerCase() === own.toLowerCase())),
});

const noConstructors = defineFunctionFilter({
  name: "no constructors",
  description: "Drops constructors.",
  keep: (sample) => !sample.function.isConstructor,
});

const noBlankFunctions = defineFunctionFilter({
  name: "no blank functions",
  description: "Drops functions that have no body, or nothing but comments in it.",
  keep: (sample) => !sample.function.isBlank,
});

export const filters: readonly Filter[] = [
  byTreeSize,
  byTreeDepth,
  byWordsNumber,
  byLabel,
  byFunctionNameLength,
  byBodyLength,
  byAnnotations,
  byModifiers,
  noConstructors,
  noBlankFunctions,
];
