import type { Architecture } from "../architecture.js";
import type { TrainingConfig } from "../config.js";
import { copyingOf, labelParts } from "../network-spec.js";
import { isCutShort } from "../words/text.js";
import type { SampleFile } from "./sample-file.js";
import type { WordsOf } from "./word-counts.js";

/** What a thread that counts is given. */
export interface CountingSetup {
  readonly config: TrainingConfig;
  readonly file: SampleFile;
}

/**
 * The architecture's vocabularies, and these: `labels`; `uncopyable`, the label's words that its input lacks; and
 * `traits`, which are "repeats" for a label that repeats a word, and "cut" for a sample that is cut short.
 */
export function networkWords(architecture: Architecture, config: TrainingConfig): WordsOf {
  const copying = copyingOf(architecture, config);
  return (sample) => {
    const [inputs, parts] = [architecture.wordsOf(sample, config), labelParts(sample.label, architecture, config)];
    const [labels, traits] = [new Set(parts), new Set<string>()];
    if (labels.size < parts.length) traits.add("repeats");
    if (isCutShort(sample, config) || (sample.text !== undefined && parts.join("|") !== sample.label))
      traits.add("cut");
    const uncopyable = copying ? [...labels].filter((word) => !inputs[copying.vocabulary].has(word)) : [];
    return { ...inputs, labels, uncopyable, traits };
  };
}
