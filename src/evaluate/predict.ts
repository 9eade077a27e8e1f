import type { Metadata } from "../dataset/metadata.js";
import type { Input } from "../inputs/input.js";
import type { Model, Prediction, PredictOptions } from "../models/model.js";
import { askEach } from "./ask-model.js";
import type { SourceOptions } from "./example.js";
import { openExamples } from "./open-examples.js";
import { withAnswers } from "./search.js";

export interface SourcePrediction extends Prediction, Pick<Metadata, "id" | "label" | "path" | "range" | "name"> {
  /** Absolute. A sample of a dataset has none. */
  readonly file?: string;
  /** For a row that is taken as it stands. */
  readonly input?: string;
}

/** A prediction for each function, file or row in some files, folders, archives and tables, or in a dataset. */
export async function* predict(
  given: Model,
  data: readonly Input[],
  options: SourceOptions & Omit<PredictOptions, "targets" | "origins"> = {},
): AsyncGenerator<SourcePrediction> {
  const { top, beam, attended, lines } = options;
  const model = await withAnswers(given, data, options);
  const examples = await openExamples(model, data, options);
  try {
    const answers = askEach(
      examples.read(),
      (inputs, origins) => model.predict(inputs, { top, beam, attended, lines, origins }),
      model.inputsAtOnce,
    );
    for await (const [{ id, path, file, range, name, reference = "", text, isRow }, answer] of answers)
      if (answer) yield { id, path, file, range, name, label: reference, input: isRow ? text : undefined, ...answer };
  } finally {
    await examples.close();
  }
}
