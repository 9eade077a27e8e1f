// The JSONL files of `evaluate`, `predict` and `embed`.
import { writeOrKeep } from "../runtime/output/keep-unfinished.js";
import { Output } from "../runtime/output/output.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { startsWithRecord } from "../runtime/output/whole-file.js";

/** The forms that a line can have: the keys that it always has, and those that it may have. */
const RECORDS = {
  "scored predictions": [
    [
      "id reference prediction score",
      "references probabilities rank nearest isTrainedOn group referenceText predictionText",
    ],
    ["id kind before after", ""],
  ],
  predictions: [["id prediction score candidates", "path file range name label input probabilities attended"]],
  vectors: [["id vector", "label samples"]],
};

/** Each record is on disk as soon as it is added, so a model's failure loses none. */
export function writeAnswers<Result>(
  file: string,
  noun: keyof typeof RECORDS,
  inputs: readonly ReadPath[],
  run: (add: (record: object) => void) => Promise<Result>,
): Promise<Result> {
  const recognizes = (marker: string): boolean =>
    RECORDS[noun].some(([always, optional]) => startsWithRecord(marker, always.split(" "), optional.split(" ")));
  const output = Output.file(file, { noun, recognizes, keepsUnfinished: true }, { inputs });
  return writeOrKeep(output, output.marker, async () => {
    await output.stage(output.marker, "");
    return run((record) => output.append(output.marker, record));
  });
}
