import type { Verdict } from "./verdict.js";

const LONGEST_ANSWER_SHOWN = 40;

/** Whether the answers show no sign of learning. */
export function learnedNothing({
  isCollapsed,
  beatsBaseline,
  unchangedInput,
}: Partial<Pick<Verdict, "isCollapsed" | "beatsBaseline" | "unchangedInput">>): boolean {
  return isCollapsed === true || beatsBaseline === false || unchangedInput?.isBeaten === false;
}

/** Undefined for a model that has learned something. `samples` names those that were scored. */
export function describeVerdict(verdict: Verdict, samples: string): string | undefined {
  if (!learnedNothing(verdict)) return undefined;
  const { isCollapsed, beatsBaseline, commonestAnswer, metric, score, baseline, unchangedInput } = verdict;
  const sentences: string[] = [];
  if (isCollapsed) {
    const share = Math.floor(1000 * commonestAnswer.share) / 10;
    sentences.push(`The model has collapsed: it answers "${brief(commonestAnswer.label)}" to ${share}% of ${samples}.`);
  }
  if (baseline && beatsBaseline === false) {
    const subject = isCollapsed
      ? "It does not beat the baseline"
      : `On ${samples}, the model does not beat the baseline`;
    const constant = baseline.label === null ? "any constant answer" : `always answering "${brief(baseline.label)}"`;
    sentences.push(
      `${subject}${score > baseline.score ? " by more than chance" : ""}: its ${metric} is ${score.toFixed(1)}, and ${constant} has ${baseline.score.toFixed(1)}.`,
    );
  }
  if (unchangedInput?.isBeaten === false) {
    const subject = sentences.length > 0 ? "It" : `On ${samples}, the model`;
    sentences.push(
      `${subject} is no better than its input left unchanged: its ${metric} is ${score.toFixed(1)}, and the input has ${unchangedInput.score.toFixed(1)}. It does not lead by more than chance in that, or in exact matches.`,
    );
  }
  return sentences.join(" ");
}

export function brief(answer: string): string {
  const line = answer.replace(/\s+/g, " ");
  return line.length > LONGEST_ANSWER_SHOWN ? `${line.slice(0, LONGEST_ANSWER_SHOWN)}...` : line;
}
