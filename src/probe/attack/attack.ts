import { TreemillError, UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { suggest } from "../../core/suggest.js";
import type { Language } from "../../languages/language.js";
import { findMeasure } from "../../metrics/registry.js";
import type { Model } from "../../models/model.js";
import { attackPage } from "../report/attack-page.js";
import type { AttackedSample, AttackPlan, AttackReport, AttackRow, Reduction } from "../report/types.js";
import { ResultFolder } from "../../report/result-folder.js";
import { renameVariable } from "../../transform/renamings.js";
import type { Case } from "../cases.js";
import { openNamer, type NameOptions } from "../namers.js";
import { countBy } from "../oracle.js";
import { probing, type Probe, type ProbeOptions } from "../probe.js";
import { keyFeatures } from "../reduce/key-features.js";
import { reduceOne, USUAL_BUDGET } from "../reduce/reduce-one.js";
import { attackOne, type Victim } from "./attack-one.js";
import { searches } from "./searches.js";
import { languagesOf } from "../../languages/registry.js";

export interface AttackOptions extends ProbeOptions, NameOptions {
  /** Each is run with each source of names. By default `importance`. */
  readonly searches?: readonly string[];
  readonly names?: readonly string[];
  /** Attacks each sample's reduced program too. */
  readonly reduced?: boolean;
  readonly metric?: string;
  /** The share of its score that a sample must lose, by default a half. For a classifier, any other class is a success. */
  readonly threshold?: number;
  /** The most queries for one sample. By default 200. */
  readonly budget?: number;
  /** The names that are tried at one site. By default 10. */
  readonly candidates?: number;
  readonly keyShare?: number;
  readonly seed?: number;
  /** Gets each result as it comes, and a report at the end. */
  readonly outputDir?: string;
}

/** Searches for renamings of variables and parameters that spoil a model's answers. Without references, its own answers count as right. */
export async function attack(
  model: Model,
  data: string,
  options: AttackOptions = {},
): Promise<{ readonly report: AttackReport; readonly samples: readonly AttackedSample[] }> {
  const {
    budget = 200,
    candidates = 10,
    seed = 0,
    names = [options.namesModel ? "mask" : options.namesFrom ? "corpus" : "random"],
  } = options;
  const chosen = (options.searches ?? ["importance"]).map(findSearch);
  const folder = new ResultFolder(options.outputDir, "attack");
  return probing(model, [data], options, async (probe) => {
    const { oracle, cases, reader } = probe;
    const [{ language }] = cases;
    const metric = findMeasure(options.metric ?? oracle.usualMetrics[0]).name;
    const threshold =
      /^(?:accuracy|binary-f1)$/.test(metric) && oracle.isClassifier ? undefined : (options.threshold ?? 0.5);
    const namers = [];
    for (const source of names)
      namers.push(await openNamer(source, { ...options, reader, oracle, cases: () => cases }));
    const needsReducing = options.reduced === true || chosen.includes("key-features");
    const total = cases.length * (Number(needsReducing) + chosen.length * names.length * (options.reduced ? 2 : 1));
    let done = 0;
    const advance = (): void => options.onProgress?.({ done: ++done, total });
    const { victims, reductions } = await findVictims(probe, needsReducing, advance);
    const labels = keyFeatures(reductions, options.keyShare);
    const keyNames = new Map(labels.map(({ label, key }) => [label, new Set(key.map(({ token }) => token))]));

    const [rows, samples] = [[] as AttackRow[], [] as AttackedSample[]];
    for (const inputs of options.reduced ? (["original", "reduced"] as const) : (["original"] as const)) {
      for (const search of chosen) {
        for (const [at, namer] of namers.entries()) {
          const plan = { inputs, search, names: names[at] };
          const first = samples.length;
          for (const victim of victims[inputs]) {
            const ownKeys = keyNames.get(victim.reply.prediction) ?? new Set();
            const result = await attackOne(victim, plan, {
              oracle,
              metric,
              threshold,
              budget,
              candidates,
              namer,
              seed,
              keyNames: ownKeys,
            });
            samples.push(result);
            folder.add(result);
            advance();
          }
          rows.push(await rowOf(plan, samples.slice(first), metric, language));
        }
      }
    }
    const report: AttackReport = {
      attack: folder.stamp,
      model: model.description,
      metric,
      threshold: threshold ?? null,
      budget,
      rows,
      skipped: probe.skipped,
    };
    await folder.finish(report, () => attackPage(report, samples));
    return { report, samples };
  }).finally(() => folder.close());
}

function findSearch(name: string): string {
  const found = findName(name, Object.keys(searches));
  if (found) return found;
  throw new UsageError(`There is no search "${name}". ${suggest(name, Object.keys(searches))}`);
}

async function findVictims(
  probe: Probe,
  reduces: boolean,
  onReduced: () => void,
): Promise<{ victims: Record<AttackPlan["inputs"], Victim[]>; reductions: Reduction[] }> {
  const { oracle } = probe;
  const victims = { original: [] as Victim[], reduced: [] as Victim[] };
  const reductions: Reduction[] = [];
  const add = async (list: Victim[], own: Case): Promise<boolean> => {
    const sides = await probe.sidesOf(own);
    const [reply] = sides ? await oracle.ask([own]) : [];
    if (sides && !reply) probe.leaveOut(own, "no answer", "the model's parser refuses it");
    if (!sides || !reply) return false;
    list.push({
      id: own.id,
      sides,
      reply,
      reference: own.reference === undefined ? reply.text : oracle.referenceText(own.reference),
    });
    return true;
  };
  for (const own of probe.cases) {
    if (!renameVariable.supports(own.language))
      throw new UsageError(
        `attack renames only in ${languagesOf(renameVariable).join(", ")}, and ${own.id} is ${own.language.name}. Pass --language.`,
      );
    if (!(await add(victims.original, own)) || !reduces) continue;
    const reduction = await reduceOne(probe, own, "syntax", { budget: USUAL_BUDGET });
    onReduced();
    if (!reduction) continue;
    reductions.push(reduction);
    await add(victims.reduced, { ...own, text: reduction.reduced });
  }
  if (victims.original.length === 0)
    throw new TreemillError("No sample parses. If they are not Java, pass --language.");
  return { victims, reductions };
}

async function rowOf(
  plan: AttackPlan,
  samples: readonly AttackedSample[],
  metric: string,
  language: Language,
): Promise<AttackRow> {
  const scoreOf = async (side: "before" | "after"): Promise<number> =>
    (
      await countBy(
        metric,
        samples.map((own) => own[side].prediction),
        samples.map((own) => own[side].reference),
        language,
      )
    ).figure();
  const attacked = samples.filter(({ queries }) => queries > 0);
  const count = (wanted: AttackedSample["outcome"]): number =>
    samples.filter(({ outcome }) => outcome === wanted).length;
  return {
    ...plan,
    samples: samples.length,
    attacked: attacked.length,
    successes: count("success"),
    successRate: attacked.length > 0 ? (100 * count("success")) / attacked.length : null,
    outOfBudget: count("out of budget"),
    queries: attacked.reduce((sum, { queries }) => sum + queries, 0),
    before: await scoreOf("before"),
    after: await scoreOf("after"),
  };
}
