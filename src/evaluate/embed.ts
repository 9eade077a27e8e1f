import type { Input } from "../inputs/input.js";
import type { Model, ModelInput } from "../models/model.js";
import { askEach } from "./ask-model.js";
import type { ModelTraits, SourceOptions } from "./example.js";
import { openExamples } from "./open-examples.js";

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
  /** For a model of `search`: each row or line of the data is a query, and not code. */
  readonly queries?: boolean;
}

const READS_QUERIES: ModelTraits = { reads: { text: { columns: { input: "query" }, reverse: false } } };

/** A vector for each function, file or row in some files, folders, archives and tables, or in a dataset. */
export async function* embed(
  model: Model,
  data: readonly Input[],
  options: EmbedOptions = {},
): AsyncGenerator<Embedded> {
  const vectors: Float32Array[] = [];
  let lastPath = "";
  const examples = await openExamples(options.queries ? READS_QUERIES : model, data, options);
  const ask = (inputs: ModelInput[]): Promise<Float32Array[]> =>
    (options.queries ? model.embedQueries?.(inputs as string[]) : undefined) ?? model.embed(inputs);
  try {
    for await (const [{ id, path, reference }, vector] of askEach(examples.read(), ask, model.inputsAtOnce)) {
      if (!vector) continue;
      if (options.per !== "file") {
        yield { id, label: reference ?? "", vector };
        continue;
      }
      if (path !== lastPath && vectors.length > 0) yield meanOf(lastPath, vectors.splice(0));
      lastPath = path;
      vectors.push(vector);
    }
    if (vectors.length > 0) yield meanOf(lastPath, vectors);
  } finally {
    await examples.close();
  }
}

function meanOf(id: string, vectors: readonly Float32Array[]): Embedded {
  const vector = vectors[0].map((_, at) => vectors.reduce((sum, other) => sum + other[at], 0) / vectors.length);
  return { id, samples: vectors.length, vector };
}
