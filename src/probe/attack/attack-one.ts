import { Random } from "../../core/random.js";
import type { AttackedSample, AttackPlan } from "../report/types.js";
import type { Code } from "../../transform/code.js";
import type { Expected, Reply } from "../probe.js";
import type { TextContext } from "../../evaluate/example.js";
import { searches } from "./searches.js";
import { objectiveOf, SearchState, type AttackSetting } from "./search-state.js";

export interface AttackTarget {
  readonly id: string;
  /** Its code, and its reference where that is code. */
  readonly sides: readonly Code[];
  readonly reply: Reply;
  readonly expected: Expected;
  readonly context?: TextContext;
}

export async function attackOne(
  { id, sides, reply, expected, context }: AttackTarget,
  plan: AttackPlan,
  setting: AttackSetting & { readonly seed: number; readonly keyNames: ReadonlySet<string> },
): Promise<AttackedSample> {
  const answer = { text: sides[0].text, prediction: reply.text, ...expected };
  const [score] = (await setting.probe.score(setting.metric, [answer])).sampleFigures();
  const before = { ...answer, score };
  const start = { ...before, objective: objectiveOf(score, reply, true), succeeds: false };
  const state = new SearchState(sides, start, reply, setting, new Random(setting.seed, id), context);
  const { reference, references = [reference] } = expected;
  const isWrong =
    setting.threshold === undefined ? references.every((text) => text.trim() !== reply.text.trim()) : score === 0;
  if (!isWrong && state.sites.length > 0) await searches[plan.search](state, setting.keyNames);

  const { best, queries } = state;
  const failure = state.isOutOfBudget ? "out of budget" : queries > 0 ? "withstood" : "no site";
  return {
    id,
    ...plan,
    outcome: isWrong ? "already wrong" : best.succeeds ? "success" : failure,
    queries,
    before,
    after: {
      text: best.text,
      prediction: best.prediction,
      reference: best.reference,
      references: best.references,
      score: best.score,
    },
    renamed: best.renaming.flatMap((to, site) => (to === undefined ? [] : { from: state.nameOf(site), to })),
  };
}
