import { z } from "zod";
import { upperBound, wholeNumber, type OptionShape } from "../../core/step.js";
import { languages } from "../../languages/registry.js";
import { normalizations } from "../../tree/normalization.js";

function isEncoding(label: string): boolean {
  try {
    new TextDecoder(label);
    return true;
  } catch {
    return false;
  }
}

const path = z.string().min(1, "expected a path");

/** The sections (`parser`, `label`, `filters`, `storage`, `limits`) are checked apart, against their own shapes. */
export const topLevelShape = {
  input: z.array(path).min(1, "expected a folder or file").optional().describe("The folders and files to mine."),
  outputDir: path.optional().describe("The folder for the dataset."),
  preset: z
    .enum(["astminer"])
    .nullable()
    .default(null)
    .describe(
      "`astminer` changes the defaults to that tool's: punctuation kept, its mask and normalization, no filter.",
    ),
  plugins: z.array(path).default([]).describe("JavaScript files or packages that export filters, labels or storages."),
  parser: z.unknown().describe("The parser, and what to keep of its trees. By default `tree_sitter`."),
  label: z.unknown().describe("What a sample is, and its label. By default `function name`."),
  filters: z.unknown().describe("A list. By default `no blank functions`, for labels of functions."),
  storage: z.unknown().describe("A storage, or a list of them, each in a folder of its name. By default `code2seq`."),
  compressBeforeSaving: z
    .boolean()
    .default(false)
    .describe("Joins each run of nodes that have one child into one node."),
  normalization: z.enum(normalizations).default("subtokens").describe("How tokens and function names are written."),
  encoding: z
    .string()
    .refine(isEncoding, "expected an encoding such as utf-8, latin1, utf-16le, gbk or shift_jis")
    .default("utf-8")
    .describe("The sources' encoding, by any name that `TextDecoder` knows."),
  numOfThreads: wholeNumber(z).default(0).describe("Worker threads; 0 for one on every core. The output is the same."),
  seed: wholeNumber(z).default(0).describe("Decides which path contexts a cap keeps."),
  collectMetadata: z.boolean().default(true).describe("Accepted from astminer's configs. Metadata is always written."),
  limits: z.unknown().describe("Past these, a file or sample is skipped and listed."),
} satisfies OptionShape;

export const topLevelAliases = { inputDir: "input" };

/** The keys of `parser` that every parser has. */
export const parserShape = {
  languages: z
    .array(z.enum(languages.map(({ name }) => name)))
    .min(1, "expected a language")
    .nullable()
    .default(null)
    .describe("The languages to mine; null for every one found."),
  punctuation: z.enum(["drop", "keep"]).default("drop").describe("Delimiters. Operators always stay."),
  comments: z.enum(["drop", "keep"]).default("drop").describe("A comment that is kept is one leaf."),
  onSyntaxError: z
    .enum(["skip", "fail", "keep"])
    .default("skip")
    .describe("`skip` the samples that hold an error, `fail` the run, or `keep` them, marked in the metadata."),
} satisfies OptionShape;

export const limitsShape = {
  maxFileBytes: upperBound(z, 1, 10_000_000).describe("The size of a file."),
  maxParseSeconds: z
    .number("expected a number of seconds above 0, or null for no limit")
    .positive()
    .nullable()
    .default(10)
    .describe("The time to parse one file. Under `spoon` the default is 60."),
  maxTreeDepth: upperBound(z, 1, 50_000).describe("The depth of a file's tree."),
  maxPathContexts: upperBound(z, 1, 5_000_000).describe("The path contexts written for one sample, after any cap."),
} satisfies OptionShape;
