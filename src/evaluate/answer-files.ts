// The JSONL files of `evaluate`, `predict` and `embed`.
import { writeOrKeep } from "../runtime/output/keep-unfinished.js";
import { Output } from "../runtime/output/output.js";
import type { ReadPath } from "../runtime/output/paths.js";
import { readHead } from "../runtime/output/whole-file.js";

/** A file is treemill's if its first line has these keys, in this order and with no spaces. `$` stands for a string. */
const LINE_STARTS = {
  "scored predictions": ['"reference":$,"prediction":$,"score":', '"kind":$,"before":\\{"input":'],
  predictions: ['"path":$,(?:"file":$,)?"range":\\{"start":', '"prediction":$,"score":[^,]+,"candidates":'],
  vectors: ['(?:"label":$,|"samples":\\d+,)?"vector":\\['],
};
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;

/** Each record is on disk as soon as it is added, so a model's failure loses none. */
export function writeAnswers<Result>(
  file: string,
  noun: keyof typeof LINE_STARTS,
  inputs: readonly ReadPath[],
  run: (add: (record: object) => void) => Promise<Result>,
): Promise<Result> {
  const start = new RegExp(`^\\{"id":$,(?:${LINE_STARTS[noun].join("|")})`.replaceAll("$", STRING));
  const recognizes = (marker: string): boolean => start.test(readHead(marker).toString());
  const output = Output.file(file, { noun, recognizes, keepsUnfinished: true }, { inputs });
  return writeOrKeep(output, output.marker, async () => {
    await output.stage(output.marker, "");
    return run((record) => output.append(output.marker, record));
  });
}
