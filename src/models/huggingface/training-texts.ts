// What fine-tuning takes from its training samples before the first step.
import { classSpeller } from "../../core/classes.js";
import { UsageError } from "../../core/errors.js";
import { WordCounter } from "../../core/word-counter.js";
import { labelText } from "../../metrics/label-text.js";
import type { TrainingContext } from "../model-kind.js";
import { hasClasses, isSearch } from "../model.js";
import { forEachSample } from "../training/training-data.js";
import { inputOf } from "./texts.js";

// Each that the tokenizer lacks becomes a token.
const MOST_CHARACTERS = 500;

export interface TrainingTexts {
  readonly commonestLabel: string;
  /** The commonest first. */
  readonly characters: readonly string[];
  /** The largest class first. Empty where the labels are texts. */
  readonly linesByClass: ReadonlyMap<string, readonly number[]>;
  readonly spell: (label: string) => string;
}

export async function readTrainingTexts({ config, data, events }: TrainingContext): Promise<TrainingTexts> {
  const { task } = config;
  const spell = hasClasses(task) ? classSpeller() : String;
  const [labels, characters] = [new WordCounter(2), new WordCounter(MOST_CHARACTERS)];
  const byClass = new Map<string, number[]>();
  let [at, numbers] = [0, 0];
  await forEachSample(
    data.train,
    events,
    (sample) => {
      const [label, line] = [spell(sample.label), data.train.lines[at++]];
      const text = hasClasses(task) ? "" : labelText(label);
      labels.add(label);
      if (/^[-\d. ]+$/.test(text)) numbers++;
      if (hasClasses(task) && !byClass.get(label)?.push(line)) byClass.set(label, [line]);
      for (const character of new Set([inputOf(sample), text].flat().join(""))) characters.add(character);
    },
    { phase: "vocabularies", epoch: 0 },
  );
  const [commonestLabel, nextLabel] = labels.commonest().keys();
  const linesByClass = new Map([...byClass].sort(([, one], [, other]) => other.length - one.length));
  if (task === "search" && numbers === at)
    throw new UsageError("search takes each label for a query, and these are numbers. For classes, take clone-search.");
  if (isSearch(task) && nextLabel === undefined)
    throw new UsageError(`${task} needs two labels or more, but all training samples have the same.`);
  if (task === "clone-search" && byClass.size === at)
    throw new UsageError("clone-search matches samples of one class, and no two training samples share theirs.");
  const visible = [...characters.commonest().keys()].filter((character) => /[^\s\p{C}\p{M}]/u.test(character));
  return { commonestLabel, characters: visible, linesByClass, spell };
}
