import type { Skipped } from "../../dataset/metadata.js";
import type { Holdout } from "../../dataset/sample.js";
import { inBatches } from "../../evaluate/ask-model.js";
import { missingTask } from "../../evaluate/example.js";
import type { Model } from "../../models/model.js";
import { languageNamed } from "../../languages/registry.js";
import { figuresBy, type AnswerPair } from "../figures.js";
import { chooseNameSources, openNamer } from "../namers.js";
import { Probe, type CodeExample, type ProbeOptions } from "../probe.js";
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
  const [names] = chooseNameSources(options.names === undefined ? undefined : [options.names], options);
  return Probe.run(model, [data], { ...options, answers: "required", asMined: true }, async (probe) => {
    const { examples, reader, holdout, skipped } = probe;
    const [{ language }] = examples;
    checkLanguage(kinds, languageNamed(language));
    const metrics = options.metrics ?? probe.usualMetrics ?? missingTask(data);
    const figuresOf = (pairs: readonly AnswerPair[]): Promise<Record<string, number>> =>
      figuresBy(metrics, pairs, language);
    // What is wrong with a metric is told before the model runs.
    await figuresOf([]);
    const namer = await openNamer(names, { ...options, reader, probe });
    const answer = async (some: readonly CodeExample[], references: readonly string[]): Promise<Answered[]> =>
      (await probe.ask(some)).map((reply, at) => ({
        input: some[at].text,
        reference: references[at],
        prediction: reply?.text ?? "",
      }));

    const originals: Answered[] = [];
    const results: TransformedSample[] = [];
    for await (const batch of inBatches(examples)) {
      const before = await answer(
        batch,
        batch.map((example) => probe.referenceOf(example) ?? ""),
      );
      const variants = [];
      for (const [at, example] of batch.entries()) {
        const sides = await probe.sidesOf(example);
        for (const kind of kinds) {
          if (!sides || !kind.supports(sides[0].language)) continue;
          const { changed, sides: next } = await rewrite(kind, example.id, sides, reader, { ...options, namer });
          const reference = next[1]?.text ?? before[at].reference;
          if (changed.length > 0)
            variants.push({ ...example, text: next[0].text, reference, kind: kind.name, before: before[at] });
        }
      }
      const after = await answer(
        variants,
        variants.map(({ reference }) => reference),
      );
      for (const [at, { id, kind, before: original }] of variants.entries()) {
        const result = { id, kind, before: original, after: after[at] };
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
