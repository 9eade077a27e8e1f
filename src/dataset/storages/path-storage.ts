import type { z } from "zod";
import { grouped } from "../../core/counting.js";
import { SkipError } from "../../core/errors.js";
import { Random } from "../../core/random.js";
import { upperBound, type Zod } from "../../core/step.js";
import { pathFinderFor, type PathLimits } from "../../tree/path-finder.js";
import type { Sample } from "../sample.js";
import type { EncoderContext, StoredContext, StoredSample } from "../storage.js";
import { readLines } from "../text-files.js";

export const PATH_CONTEXTS_FILE = "path_contexts.c2s";

export interface PathOptions extends PathLimits {
  readonly maxPathContextsPerEntity: number | null;
}

export const pathAliases = { maxPathLength: "length", maxPathWidth: "width" };

export function pathOptions(zod: Zod): Record<keyof PathOptions, z.ZodDefault<z.ZodNullable<z.ZodInt>>> {
  return {
    length: upperBound(zod, 3, 9).describe("The most nodes on a path, both leaves included."),
    width: upperBound(zod, 1, 2).describe("The greatest difference in child position under a path's top node."),
    maxPathContextsPerEntity: upperBound(zod, 1).describe("Keeps a seeded, uniform sample of this many contexts."),
  };
}

/** The left leaf, top and right leaf of each context to store. Valid until the next call. */
export function findContexts(sample: Sample, options: PathOptions, context: EncoderContext): Int32Array {
  const cap = options.maxPathContextsPerEntity;
  const finder = pathFinderFor(sample.tree);
  const total = finder.load(sample.tree, options);
  if (Math.min(total, cap ?? Infinity) > (context.maxPathContexts ?? Infinity)) {
    throw new SkipError(
      "too many paths",
      `it has ${grouped(total)} path contexts, over limits.maxPathContexts; set maxPathContextsPerEntity to keep a sample`,
    );
  }
  return finder.list(cap, new Random(context.seed, sample.id));
}

export async function* readContexts(
  file: string,
  decode: (start: string, path: string, end: string) => StoredContext,
): AsyncGenerator<StoredSample> {
  for await (const line of readLines(file)) {
    const [label, ...contexts] = line.split(" ");
    yield { label, contexts: contexts.map((context) => decode(...(context.split(",") as [string, string, string]))) };
  }
}
