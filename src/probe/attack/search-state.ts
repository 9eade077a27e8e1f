// One sample under attack: which renamings have been tried, and the worst for the model so far.
import type { Random } from "../../core/random.js";
import { hazardOf, rewriteAll, sitePairs, type SitePair } from "../../transform/apply.js";
import type { Code } from "../../transform/code.js";
import { TakenNames, type Namer } from "../../transform/names.js";
import { renameParameter, renameVariable } from "../../transform/transformations.js";
import type { Site } from "../../transform/site.js";
import { expecting, type AnswerPair, type Probe, type Reply } from "../probe.js";
import type { TextContext } from "../../evaluate/example.js";

/** For each site, its new name if it has one. */
export type Renaming = readonly (string | undefined)[];

export interface Attempt extends AnswerPair {
  readonly renaming: Renaming;
  readonly text: string;
  readonly score: number;
  /** What the search minimizes: the score, with ties broken by the model's confidence in its original answer. */
  readonly objective: number;
  readonly succeeds: boolean;
}

export interface AttackSetting {
  readonly probe: Probe;
  readonly metric: string;
  /** The share of its score that a sample must lose. Undefined where a changed class is the aim. */
  readonly threshold: number | undefined;
  readonly budget: number;
  readonly candidates: number;
  readonly namer: Namer;
}

export class SearchState {
  readonly sites: readonly SitePair[];
  /** Until something is tried, the sample as it is. */
  best: Attempt;
  /** A renaming was not tried, since the budget was used up. */
  isOutOfBudget = false;
  private readonly attempts = new Map<string, Attempt>();
  private readonly taken: TakenNames;
  private readonly candidateNames: string[][] = [];

  /** `sides` has the reference too where that is code, which is then renamed alike. */
  constructor(
    private readonly sides: readonly Code[],
    readonly start: Omit<Attempt, "renaming">,
    private readonly firstReply: Reply,
    private readonly setting: AttackSetting,
    readonly random: Random,
    private readonly context?: TextContext,
  ) {
    const all = [renameParameter, renameVariable].flatMap((kind) => sitePairs(kind, sides, {}));
    this.sites = all.filter((twins) => twins[0] && hazardOf(twins) === undefined);
    this.best = { ...start, renaming: this.sites.map(() => undefined) };
    this.taken = new TakenNames(sides);
  }

  get queries(): number {
    return this.attempts.size;
  }

  get isOver(): boolean {
    return this.best.succeeds || this.isOutOfBudget;
  }

  nameOf(site: number): string {
    return (this.sites[site][0] as Site).node.text;
  }

  /** A name that tells the model nothing. */
  blankName(): string {
    return this.taken.take("unk");
  }

  /** `renaming` with each candidate name at one site, except names that another site has. */
  async variants(renaming: Renaming, site: number): Promise<Renaming[]> {
    const { namer, candidates } = this.setting;
    this.candidateNames[site] ??= this.taken.freeAmong(
      await namer(this.sides[0], this.sites[site][0] as Site, this.random),
      candidates,
      this.random,
    );
    return this.candidateNames[site]
      .filter((name) => !renaming.includes(name))
      .map((name) => renaming.with(site, name));
  }

  /** Asks the model in one batch, within the budget. With `isProbe` it only measures, and `best` stays. */
  async attempt(renamings: readonly Renaming[], isProbe = false): Promise<Attempt[]> {
    const { probe, metric, threshold, budget } = this.setting;
    const { attempts, start, sides } = this;
    const fresh = [...new Map(renamings.map((own) => [own.join(), own]))].filter(([key]) => !attempts.has(key));
    this.isOutOfBudget ||= fresh.splice(budget - this.queries).length > 0;
    const texts = fresh.map(([, renaming]) => this.write(renaming));
    const language = sides[0].language.name;
    const target = sides.length === 1 ? this.firstReply.prediction : undefined;
    const replies = await probe.ask(
      texts.map(([text]) => ({ text, language, ...this.context })),
      target,
    );
    const pairs = replies.map((reply, at) => ({
      prediction: reply?.text ?? start.prediction,
      ...(expecting(texts[at].slice(1)) ?? { reference: start.reference, references: start.references }),
    }));
    const scores = (await probe.score(metric, pairs)).sampleFigures();
    for (const [at, [key, renaming]] of fresh.entries()) {
      const [{ prediction }, score] = [pairs[at], scores[at]];
      const succeeds =
        threshold === undefined
          ? prediction !== start.prediction
          : score < start.score && score <= (1 - threshold) * start.score;
      const objective = objectiveOf(score, replies[at], prediction === start.prediction);
      const attempt = { renaming, text: texts[at][0], ...pairs[at], score, objective, succeeds };
      attempts.set(key, attempt);
      if (!isProbe && (succeeds === this.best.succeeds ? objective < this.best.objective : succeeds))
        this.best = attempt;
    }
    return renamings.flatMap((renaming) => attempts.get(renaming.join()) ?? []);
  }

  private write(renaming: Renaming): string[] {
    const chosen = this.sites.flatMap((twins, site) => {
      const newName = renaming[site];
      return newName === undefined ? [] : [[twins, { newName, own: String, shared: String }] as const];
    });
    return rewriteAll(this.sides, chosen);
  }
}

const CONFIDENCE_WEIGHT = 1e-3;

export function objectiveOf(score: number, reply: Reply | undefined, isUnchanged: boolean): number {
  // The first reply was asked about no target, so an unchanged answer goes by its own score where it has one.
  const confidence = (isUnchanged && reply?.score) || (reply?.targetScore ?? Number(isUnchanged));
  return score + CONFIDENCE_WEIGHT * confidence;
}
