import { Random } from "../../core/random.js";
import type { AttackedSample, AttackPlan } from "../report/types.js";
import type { Code } from "../../transform/code.js";
import { countBy } from "../figures.js";
import type { Reply } from "../probe.js";
import { searches } from "./searches.js";
import { strengthOf, Trial, type TrialSetting } from "./trial.js";

export interface Victim {
  readonly id: string;
  /** Its code, and its reference where that is code. */
  readonly sides: readonly Code[];
  readonly reply: Reply;
  /** As metrics read it. */
  readonly reference: string;
}

export async function attackOne(
  { id, sides, reply, reference }: Victim,
  plan: AttackPlan,
  setting: TrialSetting & { readonly seed: number; readonly keyNames: ReadonlySet<string> },
): Promise<AttackedSample> {
  const [{ text, language }] = sides;
  const [score] = (
    await countBy(setting.metric, [{ prediction: reply.text, reference }], language.name)
  ).sampleFigures();
  const before = { text, prediction: reply.text, reference, score };
  const start = { ...before, strength: strengthOf(score, reply, true), succeeds: false };
  const trial = new Trial(sides, start, reply, setting, new Random(setting.seed, id));
  const isWrong = setting.threshold === undefined ? reply.text.trim() !== reference.trim() : score === 0;
  if (!isWrong && trial.sites.length > 0) await searches[plan.search](trial, setting.keyNames);

  const { best, queries } = trial;
  const unharmed = trial.isSpent ? "out of budget" : queries > 0 ? "withstood" : "no site";
  return {
    id,
    ...plan,
    outcome: isWrong ? "already wrong" : best.succeeds ? "success" : unharmed,
    queries,
    before,
    after: { text: best.text, prediction: best.prediction, reference: best.reference, score: best.score },
    renamed: best.renaming.flatMap((to, site) => (to === undefined ? [] : { from: trial.nameOf(site), to })),
  };
}
