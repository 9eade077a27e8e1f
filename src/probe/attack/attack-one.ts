import { Random } from "../../core/random.js";
import type { AttackedSample, AttackPlan } from "../report/types.js";
import type { Code } from "../../transform/code.js";
import type { Reply } from "../probe.js";
import type { Surroundings } from "../../parsers/mentions/owners.js";
import { searches } from "./searches.js";
import { objectiveOf, SearchState, type AttackSetting } from "./search-state.js";

export interface AttackTarget {
  readonly id: string;
  /** Its code, and its reference where that is code. */
  readonly sides: readonly Code[];
  readonly reply: Reply;
  /** As metrics read it. */
  readonly reference: string;
  readonly surroundings?: Surroundings;
}

export async function attackOne(
  { id, sides, reply, reference, surroundings }: AttackTarget,
  plan: AttackPlan,
  setting: AttackSetting & { readonly seed: number; readonly keyNames: ReadonlySet<string> },
): Promise<AttackedSample> {
  const answer = { text: sides[0].text, prediction: reply.text, reference };
  const [score] = (await setting.probe.score(setting.metric, [answer])).sampleFigures();
  const before = { ...answer, score };
  const start = { ...before, objective: objectiveOf(score, reply, true), succeeds: false };
  const state = new SearchState(sides, start, reply, setting, new Random(setting.seed, id), surroundings);
  const isWrong = setting.threshold === undefined ? reply.text.trim() !== reference.trim() : score === 0;
  if (!isWrong && state.sites.length > 0) await searches[plan.search](state, setting.keyNames);

  const { best, queries } = state;
  const failure = state.isOutOfBudget ? "out of budget" : queries > 0 ? "withstood" : "no site";
  return {
    id,
    ...plan,
    outcome: isWrong ? "already wrong" : best.succeeds ? "success" : failure,
    queries,
    before,
    after: { text: best.text, prediction: best.prediction, reference: best.reference, score: best.score },
    renamed: best.renaming.flatMap((to, site) => (to === undefined ? [] : { from: state.nameOf(site), to })),
  };
}
