import { z } from "zod";
import { wholeNumber, type OptionShape } from "../core/step.js";

/** The keys that a study has beside those of a mining config. */
export const studyShape = {
  parsers: z.unknown().describe("A list of the parsers to compare: names, or names with options."),
  models: z.unknown().describe("A list of the models to train under each parser: names, or names with options."),
  seeds: z
    .array(wholeNumber(z))
    .min(1, "expected a seed")
    .nullable()
    .default(null)
    .describe("Each model is trained once with each. By default once, with `seed`."),
  jobs: wholeNumber(z, 1).default(1).describe("How many models train at once. They share the cores."),
  example: z
    .string()
    .nullable()
    .default(null)
    .describe("The id of the sample that the report draws. By default a small one."),
  slurm: z
    .unknown()
    .describe("What the jobs of `--executor slurm` ask for. See [Slurm](docs/guides/slurm.md#studies)."),
} satisfies OptionShape;

export const entryShape = {
  as: z
    .string()
    .max(64, "expected at most 64 characters")
    .regex(
      /^[\p{L}\p{N}]([\p{L}\p{M}\p{N} _.+-]*[\p{L}\p{M}\p{N}+])?$/u,
      "expected letters and digits, with - _ . + or spaces between them",
    )
    .optional()
    .describe("Its name in the report, and its folder's."),
} satisfies OptionShape;

/** A shape that accepts these keys with any value. */
export function unchecked(keys: readonly string[]): OptionShape {
  return Object.fromEntries(keys.map((key) => [key, z.unknown()]));
}
