import { plural } from "../core/counting.js";
import type { CompareOptions, StepEvent, TrainingEstimate } from "../study/events.js";
import { runTitle, type RunName, type Study } from "../study/study.js";
import { duration, say, warn } from "./output.js";
import { clearingFirst, openProgressBar } from "./progress-bar.js";

const SECONDS_BETWEEN_LINES = 30;

export interface StudyProgress {
  readonly listeners: Required<Pick<CompareOptions, "onStep" | "onEstimate" | "onWarning" | "onNotice">>;
  /** Clears the way for a message. */
  readonly stop: () => void;
}

export function countSteps({ parsers, models, seeds }: Study): number {
  return parsers.length * (2 + models.length * seeds.length);
}

/** A line for each step that ends, one for each stretch of kept steps, and a bar for the oldest step under way. */
export async function openStudyProgress(steps: number): Promise<StudyProgress> {
  const bar = await openProgressBar(SECONDS_BETWEEN_LINES);
  const startTimes = new Map<string, number>();
  let [ended, kept] = [0, 0];
  const stop = (): void => {
    bar.stop();
    if (kept > 0) say(`[${ended}/${steps}] ${plural(kept, "step")} kept from before`);
    kept = 0;
  };
  const onStep = ({ step, state, share = 0, detail, ...name }: StepEvent): void => {
    const title = step === "train" ? runTitle(name as RunName) : `${step} ${name.parser}`;
    if (state === "kept") {
      ended++;
      kept++;
    } else if (state === "started") {
      stop();
      startTimes.set(title, performance.now());
    } else if (state === "running") {
      const [oldest] = startTimes.keys();
      if (title === oldest) bar.update(Math.round(1000 * share), 1000, () => (detail ? `${title}: ${detail}` : title));
    } else {
      stop();
      const time = duration((performance.now() - (startTimes.get(title) ?? performance.now())) / 1000);
      startTimes.delete(title);
      say(`[${++ended}/${steps}] ${title}: ${state === "failed" ? `failed. ${detail}` : `${detail}, ${time}`}`);
    }
  };
  const onEstimate = ({ seconds, runs, backends }: TrainingEstimate): void => {
    const where = backends.length > 0 ? ` on ${backends.join(" and ")}` : "";
    say(`Expect about ${duration(seconds)} for ${plural(runs, "training run")}${where}, or less if runs stop early.`);
  };
  const between = clearingFirst(stop);
  return { stop, listeners: { onStep, onEstimate, onWarning: between(warn), onNotice: between(say) } };
}
