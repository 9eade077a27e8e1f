import type { Skipped } from "../dataset/metadata.js";
import type { Losses, LossReason } from "./report/types.js";
import type { SpooledIndex } from "./mining-task.js";

/** A line of lost.jsonl: a sample that a parser lacks and another has. */
export interface Lost {
  readonly parser: string;
  readonly id: string;
  readonly reason: string;
  readonly message?: string;
}

/** Returns a function that says why a batch has no sample with an id. */
export function lossReasons({
  dropped,
  skipped,
}: SpooledIndex): (id: string, path: string) => Pick<Lost, "reason" | "message"> {
  const skips = new Map<string, Skipped>(skipped.map((skip) => [skip.id ?? skip.path, skip]));
  return (id, path) => {
    const drop = dropped.get(id);
    if (drop) return { reason: `dropped: ${drop}` };
    const skip = skips.get(id) ?? skips.get(path);
    if (!skip) return { reason: "not found" };
    const reason =
      skip.reason === "partly parsed"
        ? "not found in a partly parsed file"
        : `${skip.id ? "" : "file "}skipped: ${skip.reason}`;
    return { reason, message: skip.message };
  };
}

export function summarizeLosses(lost: readonly Lost[], lostAlone: number, common: number): Losses {
  const reasons = new Map<string, LossReason>();
  for (const { id, reason, message } of lost) {
    const known = reasons.get(reason) ?? { reason, count: 0, example: { id, message } };
    reasons.set(reason, { ...known, count: known.count + 1 });
  }
  return {
    lost: lost.length,
    lostAlone,
    share: lost.length / (lost.length + common),
    reasons: [...reasons.values()].sort((one, other) => other.count - one.count),
  };
}
