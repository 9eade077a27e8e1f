import type { Input } from "../inputs/input.js";
import type { SavedModel } from "../models/saved/saved-model.js";
import { answerEach, sourceSamples, type SourceOptions } from "./source-samples.js";

export interface Embedded {
  /** A sample's id, or a file's path. */
  readonly id: string;
  /** A sample's own, as mined. */
  readonly label?: string;
  /** For a file: how many vectors this is the mean of. */
  readonly samples?: number;
  readonly vector: Float32Array;
}

export interface EmbedOptions extends SourceOptions {
  /** `file` gives the mean of each file's vectors. */
  readonly per?: "function" | "file";
}

/** A vector for each function, or each file, in some files, folders, archives and tables. */
export async function* embed(
  model: SavedModel,
  inputs: readonly Input[],
  options: EmbedOptions = {},
): AsyncGenerator<Embedded> {
  let vectors: Float32Array[] = [];
  let lastPath = "";
  const answers = answerEach(sourceSamples(model, inputs, options), (samples) => model.embed(samples));
  for await (const [{ metadata }, vector] of answers) {
    if (options.per !== "file") {
      yield { id: metadata.id, label: metadata.label, vector };
      continue;
    }
    if (metadata.path !== lastPath && vectors.length > 0) {
      yield meanOf(lastPath, vectors);
      vectors = [];
    }
    lastPath = metadata.path;
    vectors.push(vector);
  }
  if (vectors.length > 0) yield meanOf(lastPath, vectors);
}

function meanOf(id: string, vectors: readonly Float32Array[]): Embedded {
  const vector = vectors[0].map((_, at) => vectors.reduce((sum, other) => sum + other[at], 0) / vectors.length);
  return { id, samples: vectors.length, vector };
}
