import { classSpeller } from "../../core/classes.js";
import { UsageError } from "../../core/errors.js";
import type { ClassProbabilities } from "../../inputs/pairs/probabilities.js";
import { ClassAnswers } from "../../metrics/classification.js";
import { labelText } from "../../metrics/label-text.js";
import type { Reference } from "../../metrics/metric.js";

/** One run's texts as classes. `probabilities` has its rows in the order of the samples. */
export function classAnswersOf(
  name: string,
  predicted: readonly string[],
  expected: readonly Reference[],
  probabilities?: ClassProbabilities,
): ClassAnswers {
  const references = expected.map((own) => {
    if (typeof own === "string") return own.trim();
    throw new UsageError("A sample has one class, but some have several references.");
  });
  const predictions = predicted.map((text) => text.trim());
  const present = new Set(references);
  if (!probabilities) return new ClassAnswers({ classes: [...present], references, predictions });

  // `evaluate -o` gives answers as text, and probabilities by label.
  const answers = new Set([...present, ...predictions]);
  const classes = probabilities.classes.map((label) => (answers.has(label) ? label : labelText(label)));
  const spell = classSpeller([...present]);
  if (!classes.some((label) => present.has(spell(label))))
    throw new UsageError(
      `${name} has probabilities of "${classes[0]}", but of no reference, such as "${references[0]}".`,
    );
  if (new Set(references.map(spell)).size < 2)
    throw new UsageError(`auc and pr-auc need references of two classes or more, but all are "${references[0]}".`);
  return new ClassAnswers({ classes, references, predictions, probabilities: probabilities.rows });
}
