import type { Skipped } from "../../dataset/metadata.js";
import type { Holdout } from "../../dataset/sample.js";
import { inBatches } from "../../evaluate/ask-model.js";
import { missingTask } from "../../evaluate/example.js";
import type { Model } from "../../models/model.js";
import { languageNamed } from "../../languages/registry.js";
import { findMeasure } from "../../metrics/registry.js";
import { chooseNameSources, openNamer } from "../namers.js";
import { expecting, Probe, type AnswerPair, type CodeExample, type Expected, type ProbeOptions } from "../probe.js";
import { checkLanguage, kindsOf, rewrite, type RewriteOptions } from "./rewriter.js";

interface Answered extends AnswerPair {
  readonly input: string;
}

export interface TransformedSample {
  readonly id: string;
  readonly kind: string;
  readonly before: Answered;
  readonly after: Answered;
}

export interface TransformedOptions extends RewriteOptions, ProbeOptions {
  readonly metrics?: readonly string[];
  /** Called with each as it comes, so that a model's failure loses none. */
  readonly onSample?: (sample: TransformedSample) => void;
}

export interface KindScores {
  readonly kind: string;
  /** Those that it applies to. The scores are of these, and null if there is none. */
  readonly samples: number;
  readonly before: Record<string, number> | null;
  readonly after: Record<string, number> | null;
  readonly changedPredictions: number;
}

export interface TransformedEvaluation {
  readonly holdout: Holdout;
  readonly samples: number;
  /** Of all samples, as they are. */
  readonly metrics: Record<string, number>;
  readonly transforms: readonly KindScores[];
  readonly skipped: readonly Skipped[];
}

/** Applies each kind alone to each sample, and scores those that it changes, before and after. */
export async function evaluateTransformed(
  model: Model,
  data: string,
  options: TransformedOptions,
): Promise<TransformedEvaluation> {
  const kinds = kindsOf(options);
  const [names] = chooseNameSources(options);
  return Probe.run(model, [data], { ...options, answers: "required", asMined: true }, async (probe) => {
    const { examples, reader, holdout, skipped } = probe;
    checkLanguage(kinds, languageNamed(examples[0].language));
    const metrics = (options.metrics ?? probe.usualMetrics ?? missingTask(data)).map((name) => findMeasure(name).name);
    const figuresOf = async (pairs: readonly AnswerPair[]): Promise<Record<string, number>> => {
      const figures: Record<string, number> = {};
      for (const metric of metrics) figures[metric] = (await probe.score(metric, pairs)).figure();
      return figures;
    };
    const namer = await openNamer(names, { ...options, reader, probe });
    const answer = async (some: readonly (CodeExample & { readonly expected?: Expected })[]): Promise<Answered[]> =>
      (await probe.ask(some)).map((reply, at) => ({
        input: some[at].text,
        ...(some[at].expected ?? expecting(probe.referencesOf(some[at])) ?? { reference: "" }),
        prediction: reply?.text ?? "",
      }));

    const originals: Answered[] = [];
    const results: TransformedSample[] = [];
    for await (const batch of inBatches(examples)) {
      const before = await answer(batch);
      const variants = [];
      for (const [at, example] of batch.entries()) {
        const sides = await probe.sidesOf(example);
        for (const kind of kinds) {
          if (!sides || !kind.supports(sides[0].language)) continue;
          const { changed, sides: next } = await rewrite(kind, example.id, sides, reader, { ...options, namer });
          if (changed.length > 0)
            variants.push({
              ...example,
              text: next[0].text,
              expected: expecting(next.slice(1).map(({ text }) => text)),
              kind: kind.name,
              before: before[at],
            });
        }
      }
      for (const [at, after] of (await answer(variants)).entries()) {
        const result = { id: variants[at].id, kind: variants[at].kind, before: variants[at].before, after };
        results.push(result);
        options.onSample?.(result);
      }
      options.onProgress?.({ done: originals.push(...before), total: examples.length });
    }

    const transforms: KindScores[] = [];
    for (const { name } of kinds) {
      const own = results.filter(({ kind }) => kind === name);
      transforms.push({
        kind: name,
        samples: own.length,
        before: own.length > 0 ? await figuresOf(own.map(({ before }) => before)) : null,
        after: own.length > 0 ? await figuresOf(own.map(({ after }) => after)) : null,
        changedPredictions: own.filter(({ before, after }) => before.prediction !== after.prediction).length,
      });
    }
    return { holdout, samples: examples.length, metrics: await figuresOf(originals), transforms, skipped };
  });
}
