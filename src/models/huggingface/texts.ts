// What a pretrained model is given of a sample. Training and prediction both ask here.
import type { DecodedSample } from "../../dataset/storage.js";
import type { Spelling } from "../words/spelling.js";
import type { WorkerInput } from "./worker.js";

const withPlainEnds = (text: string): string => text.replace(/\r\n?/g, "\n").trim();

/** A mined sample's `code` already hides its label. */
export function inputOf({ text, second, code = "" }: DecodedSample): WorkerInput {
  const first = withPlainEnds(text ?? code);
  return second === undefined ? first : [first, withPlainEnds(second)];
}

/** The text that the model learns for a label, such as `get name`. */
export function targetOf(label: string, spelling: Spelling): string {
  return withPlainEnds(spelling.textOf(label));
}
