import type { Skipped } from "../../dataset/metadata.js";
import type { Model } from "../../models/model.js";
import { SavedModel } from "../../models/saved/saved-model.js";
import { withLabelOfSource } from "../ask-command.js";
import { needReferences } from "../cases.js";
import { openNamer } from "../namers.js";
import { figuresBy } from "../oracle.js";
import { inBatches, probing, type ProbeOptions } from "../probe.js";
import { checkLanguage, kindsOf, rewrite, type RewriteOptions } from "./rewriter.js";

interface Outcome {
  readonly input: string;
  readonly reference: string;
  readonly prediction: string;
}

export interface TransformedSample {
  readonly id: string;
  readonly kind: string;
  readonly before: Outcome;
  readonly after: Outcome;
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
  return probing(
    model,
    [data],
    model instanceof SavedModel ? options : withLabelOfSource(data, options),
    async (probe) => {
      needReferences(probe, data);
      const { oracle, cases, reader } = probe;
      const [{ language }] = cases;
      checkLanguage(kinds, language);
      const { metrics = oracle.usualMetrics } = options;
      const figuresOf = (outcomes: readonly Outcome[]): Promise<Record<string, number>> =>
        figuresBy(
          metrics,
          outcomes.map(({ prediction }) => prediction),
          outcomes.map(({ reference }) => reference),
          language,
        );
      await figuresOf([]);
      const namer = await openNamer(options.names, { ...options, reader, oracle, cases: () => cases });
      const answer = async (some: typeof cases): Promise<Outcome[]> =>
        (await oracle.ask(some)).map((reply, at) => ({
          input: some[at].text,
          reference: oracle.referenceText(some[at].reference ?? ""),
          prediction: reply?.text ?? "",
        }));

      const originals: Outcome[] = [];
      const results: TransformedSample[] = [];
      for (const batch of inBatches(cases)) {
        const before = await answer(batch);
        const variants = [];
        for (const [at, own] of batch.entries()) {
          const sides = await probe.sidesOf(own);
          for (const kind of kinds) {
            if (!sides || !kind.supports(own.language)) continue;
            const {
              changed,
              sides: [code, reference],
            } = await rewrite(kind, own.id, sides, reader, { ...options, namer });
            if (changed.length > 0)
              variants.push({
                ...own,
                text: code.text,
                reference: reference?.text ?? own.reference,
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
        options.onProgress?.({ done: originals.push(...before), total: cases.length });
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
      return { samples: cases.length, metrics: await figuresOf(originals), transforms, skipped: probe.skipped };
    },
  );
}
