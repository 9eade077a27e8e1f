import { z } from "zod";
import { upperBound, wholeNumber, type OptionShape } from "../../core/step.js";
import { languages } from "../../languages/registry.js";
import { DEFAULT_NEAR } from "../../similarity/near-test.js";
import { normalizations } from "../../tree/normalization.js";
import { leftOutKinds } from "../../inputs/left-out/kinds.js";
import { tableFormats } from "../../inputs/tables/formats.js";

function isEncoding(label: string): boolean {
  try {
    new TextDecoder(label);
    return true;
  } catch {
    return false;
  }
}

const path = z.string().min(1, "expected a path");
const patterns = z
  .array(z.string().min(1, "expected a pattern").max(1000, "expected at most 1,000 characters"))
  .default([]);

/** A key that is `unknown` here is a section, which is checked separately against its own shape. */
export const topLevelShape = {
  input: z
    .unknown()
    .describe("A list of the folders, files, archives and tables to mine. See [Inputs](docs/guides/inputs.md)."),
  include: patterns.describe("If this list is not empty, only files that match one of its patterns are mined."),
  exclude: patterns.describe("Patterns of files and folders to leave out, in addition to `.git` and `node_modules`."),
  leaveOut: z
    .array(z.enum(leftOutKinds))
    .default(["minified", "generated", "vendored"])
    .describe(
      "The kinds of file to leave out; `tests` is one too. `[]` takes everything. See [Inputs](docs/guides/inputs.md).",
    ),
  columns: z.unknown().describe("Column names for every table that does not name its own."),
  carry: z
    .array(z.string().min(1, "expected a column's name"))
    .optional()
    .describe("Other columns of the tables, such as a CWE or a commit, to copy into each sample's metadata."),
  outputDir: path.optional().describe("The folder for the dataset."),
  preset: z
    .enum(["astminer"])
    .nullable()
    .default(null)
    .describe(
      "`astminer` changes the defaults to that tool's: punctuation kept, its mask and normalization, no filter, and no file left out.",
    ),
  plugins: z.array(path).default([]).describe("JavaScript files or packages that export filters, labels or storages."),
  parser: z.unknown().describe("The parser, and what to keep of its trees. By default `tree_sitter`."),
  label: z
    .unknown()
    .describe(
      "What a sample is, and its label. By default `column` for tables that have a column `label`, and else `function name`.",
    ),
  filters: z.unknown().describe("A list. By default `no blank functions`, for labels of functions."),
  storage: z.unknown().describe("A storage, or a list of them, each in a folder of its name. By default `code2seq`."),
  deduplicate: z
    .unknown()
    .describe("`exact` or `near` drops copies. See [Splits and duplicates](docs/guides/splits.md)."),
  split: z
    .unknown()
    .describe("Makes train, val and test holdouts. See [Splits and duplicates](docs/guides/splits.md)."),
  compressBeforeSaving: z
    .boolean()
    .default(false)
    .describe("Joins each run of nodes that have one child into one node."),
  gzip: z
    .boolean()
    .default(false)
    .describe("Writes the data, metadata and vocabularies as `.gz` files. See [Formats](docs/reference/formats.md)."),
  normalization: z.enum(normalizations).default("subtokens").describe("How tokens and function names are written."),
  encoding: z
    .string()
    .refine(isEncoding, "expected an encoding such as utf-8, latin1, utf-16le, gbk or shift_jis")
    .default("utf-8")
    .describe("The sources' encoding, by any name that `TextDecoder` knows."),
  numOfThreads: wholeNumber(z).default(0).describe("Worker threads; 0 for one on every core. The output is the same."),
  seed: wholeNumber(z).default(0).describe("Decides the split, and which path contexts a cap keeps."),
  collectMetadata: z.boolean().default(true).describe("Accepted from astminer's configs. Metadata is always written."),
  limits: z.unknown().describe("A file or sample that exceeds one of these limits is skipped and listed."),
  slurm: z.unknown().describe("What the jobs of `--executor slurm` ask for. See [Slurm](docs/guides/slurm.md)."),
} satisfies OptionShape;

export const topLevelAliases = { inputDir: "input" };

/** The keys of `parser` that every parser has. */
export const parserShape = {
  languages: z
    .array(z.enum(languages.flatMap(({ name, otherNames = [] }) => [name, ...otherNames])))
    .min(1, "expected a language")
    .nullable()
    .default(null)
    .describe("The languages to mine; null for every one found that the parser reads."),
  punctuation: z
    .enum(["drop", "keep"])
    .default("drop")
    .describe("Whether trees keep delimiters such as brackets and commas. Operators always stay."),
  comments: z
    .enum(["drop", "keep"])
    .default("drop")
    .describe("Whether trees keep comments, as one leaf each. A Python docstring counts as a comment."),
  onSyntaxError: z
    .enum(["skip", "fail", "keep"])
    .nullable()
    .default(null)
    .describe(
      "`skip` the samples that hold an error, `fail` the run, or `keep` them, marked in the metadata. Null is `keep` for C and C++, where macros look like errors, and `skip` elsewhere.",
    ),
} satisfies OptionShape;

export const limitsShape = {
  maxFileBytes: upperBound(z, 1, 10_000_000).describe("The size of a file, an archive's entry or a row's code."),
  maxParseSeconds: z
    .number("expected a number of seconds above 0, or null for no limit")
    .positive()
    .nullable()
    .default(10)
    .describe("The time to parse one file. Under `spoon` the default is 60."),
  maxTreeDepth: upperBound(z, 1, 50_000).describe("The depth of a file's tree."),
  maxPathContexts: upperBound(z, 1, 5_000_000).describe("The number of path contexts of one sample, after any cap."),
} satisfies OptionShape;

const column = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1, "expected a column's name").optional().describe(description);

export const columnsShape = {
  code: column("The column of source code."),
  label: column("The column of labels. Naming it, or having one called `label`, makes `label: column` the default."),
  id: column("The column of ids, to use in place of `table#row`."),
  project: column("The column of projects, which a split keeps together."),
  language: column("The column of languages, or the language of every row."),
  holdout: column("The column that says `train`, `val` or `test`, or the holdout of every row."),
} satisfies OptionShape;

export const tableShape = {
  path: path.describe("The file, or a pattern of files."),
  format: z
    .enum(tableFormats)
    .optional()
    .describe("By default the extension decides. `lines` reads a snippet from each line."),
  delimiter: z
    .string()
    .min(1, "expected a character")
    .optional()
    .describe("For CSV. By default it is detected from the header."),
  ...columnsShape,
} satisfies OptionShape;

const share = (holdout: string): z.ZodOptional<z.ZodNumber> =>
  z
    .number("expected a share such as 0.1, or a percentage")
    .min(0)
    .max(100)
    .optional()
    .describe(`The share of the samples for \`${holdout}\`.`);

export const splitShape = {
  train: share("train"),
  val: share("val"),
  test: share("test"),
  by: z
    .enum(["auto", "project", "file", "row"])
    .default("auto")
    .describe("What stays together. `auto` is `project` where there are projects, else `file` or `row`."),
} satisfies OptionShape;

const similarity = z.number("expected a number from 0.5 to 1").min(0.5).max(1);

export const deduplicateShape = {
  name: z
    .enum(["exact", "near"])
    .default("near")
    .describe("`exact` drops identical code. `near` also drops similar code."),
  setSimilarity: similarity
    .default(DEFAULT_NEAR.setSimilarity)
    .describe("The least Jaccard similarity of two near copies' sets of tokens."),
  multisetSimilarity: similarity
    .default(DEFAULT_NEAR.multisetSimilarity)
    .describe("The least Jaccard similarity when repeated tokens are counted."),
  minTokens: wholeNumber(z, 1)
    .default(DEFAULT_NEAR.minTokens)
    .describe("A sample with fewer tokens can only be an exact copy."),
} satisfies OptionShape;
