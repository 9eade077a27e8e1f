import { TreemillError, UsageError } from "../../core/errors.js";
import { findName } from "../../core/names.js";
import { suggest } from "../../core/suggest.js";
import { filesRead } from "../../evaluate/data-kinds.js";
import { missingTask } from "../../evaluate/example.js";
import { findMeasure } from "../../metrics/registry.js";
import type { Model } from "../../models/model.js";
import { attackPage } from "../report/pages.js";
import type { AttackedSample, AttackPlan, AttackReport, AttackRow, Reduction } from "../report/types.js";
import { reportVersion, withReport } from "../../report/write-report.js";
import { renameVariable } from "../../transform/transformations.js";
import { chooseNameSources, openNamer, type NameOptions } from "../namers.js";
import { contextOf, expecting, Probe, type CodeExample, type ProbeOptions } from "../probe.js";
import { keyFeatures } from "../reduce/key-features.js";
import { reduceOne, USUAL_BUDGET } from "../reduce/reduce-one.js";
import { attackOne, type AttackTarget } from "./attack-one.js";
import { searches } from "./searches.js";
import { languageNamed, languagesOf } from "../../languages/registry.js";

export interface AttackOptions extends ProbeOptions, NameOptions {
  /** Each is run with each source of names. By default `importance`. */
  readonly searches?: readonly string[];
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

export interface AttackResult {
  readonly report: AttackReport;
  readonly samples: readonly AttackedSample[];
}

/** Searches for renamings of variables and parameters that spoil a model's answers. Without references, its own answers count as right. */
export async function attack(model: Model, data: string, options: AttackOptions = {}): Promise<AttackResult> {
  return withReport(options.outputDir, {
    name: "attack",
    inputs: () => filesRead(data, options.references, options.namesFrom, model.files),
    run: (addSample) =>
      Probe.run(model, [data], { ...options, answers: "optional" }, (probe) =>
        attackAll(probe, data, options, addSample),
      ),
    page: ({ report, samples }) => attackPage(report, samples),
  });
}

async function attackAll(
  probe: Probe,
  data: string,
  options: AttackOptions,
  addSample: (sample: AttackedSample) => void,
): Promise<AttackResult> {
  const { budget = 200, candidates = 10, seed = 0 } = options;
  const names = chooseNameSources(options);
  const chosen = (options.searches ?? ["importance"]).map(findSearch);
  if (options.keyShare !== undefined && !chosen.includes("key-features"))
    throw new UsageError("--key-share goes with --search key-features.");
  // Against the model's own answers, any change counts, whatever the task.
  const hasReferences = probe.examples.some(({ reference }) => reference !== undefined);
  const metric = findMeasure(
    options.metric ?? probe.usualMetrics?.[0] ?? (hasReferences ? missingTask(data) : "accuracy"),
  ).name;
  const isOfClasses = /^(?:accuracy|binary-f1)$/.test(metric) && probe.task !== "generation";
  if (isOfClasses && options.threshold !== undefined)
    throw new UsageError(`--threshold does nothing under ${metric}, where any other class is a success.`);
  const threshold = isOfClasses ? undefined : (options.threshold ?? 0.5);
  const namers = [];
  for (const source of names) namers.push(await openNamer(source, { ...options, reader: probe.reader, probe }));

  const needsReducing = options.reduced === true || chosen.includes("key-features");
  const programs = options.reduced ? (["original", "reduced"] as const) : (["original"] as const);
  const total = probe.examples.length * (Number(needsReducing) + chosen.length * names.length * programs.length);
  let done = 0;
  const advance = (): void => options.onProgress?.({ done: ++done, total });
  const { targets, reductions } = await findTargets(probe, needsReducing, advance);
  const labels = keyFeatures(reductions, options.keyShare);
  const keysByLabel = new Map(labels.map(({ label, key }) => [label, new Set(key.map(({ token }) => token))]));

  const [rows, samples] = [[] as AttackRow[], [] as AttackedSample[]];
  for (const inputs of programs) {
    for (const search of chosen) {
      for (const [at, namer] of namers.entries()) {
        const plan = { inputs, search, names: names[at] };
        const first = samples.length;
        for (const target of targets[inputs]) {
          const keyNames = keysByLabel.get(target.reply.prediction) ?? new Set();
          const setting = { probe, metric, threshold, budget, candidates, namer, seed, keyNames };
          const result = await attackOne(target, plan, setting);
          samples.push(result);
          addSample(result);
          advance();
        }
        rows.push(await rowOf(plan, samples.slice(first), metric, probe));
      }
    }
  }
  const about = { attack: reportVersion, model: probe.model.description, metric, threshold: threshold ?? null, budget };
  return { report: { ...about, rows, skipped: probe.skipped }, samples };
}

function findSearch(name: string): string {
  const found = findName(name, Object.keys(searches));
  if (found) return found;
  throw new UsageError(`There is no search "${name}". ${suggest(name, Object.keys(searches))}`);
}

async function findTargets(
  probe: Probe,
  reduces: boolean,
  onReduced: () => void,
): Promise<{ targets: Record<AttackPlan["inputs"], AttackTarget[]>; reductions: Reduction[] }> {
  const targets = { original: [] as AttackTarget[], reduced: [] as AttackTarget[] };
  const reductions: Reduction[] = [];
  const add = async (list: AttackTarget[], own: CodeExample): Promise<boolean> => {
    const sides = await probe.sidesOf(own);
    const [reply] = sides ? await probe.ask([own]) : [];
    if (sides && !reply) probe.leaveOut(own, "no answer", "the model's parser refuses it");
    if (!sides || !reply) return false;
    list.push({
      id: own.id,
      context: contextOf(own),
      sides,
      reply,
      expected: expecting(probe.referencesOf(own)) ?? { reference: reply.text },
    });
    return true;
  };
  for (const own of probe.examples) {
    if (!renameVariable.supports(languageNamed(own.language)))
      throw new UsageError(
        `attack renames only in ${languagesOf(renameVariable).join(", ")}, and ${own.id} is ${own.language}. Pass --language.`,
      );
    if (!(await add(targets.original, own)) || !reduces) continue;
    const reduction = await reduceOne(probe, own, "syntax", { budget: USUAL_BUDGET });
    onReduced();
    if (!reduction) continue;
    reductions.push(reduction);
    await add(targets.reduced, { ...own, text: reduction.reduced });
  }
  if (targets.original.length === 0)
    throw new TreemillError("No sample parses. If they are not Java, pass --language.");
  return { targets, reductions };
}

async function rowOf(
  plan: AttackPlan,
  samples: readonly AttackedSample[],
  metric: string,
  probe: Probe,
): Promise<AttackRow> {
  const [before, after] = [samples.map((own) => own.before), samples.map((own) => own.after)];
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
    before: (await probe.score(metric, before)).figure(),
    after: (await probe.score(metric, after)).figure(),
  };
}
