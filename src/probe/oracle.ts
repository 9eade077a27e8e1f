// Puts code to any model, ours or a command, and spells answers and references alike.
import { TreemillError } from "../core/errors.js";
import type { Language } from "../languages/language.js";
import { labelText } from "../metrics/label-text.js";
import { findMeasure } from "../metrics/registry.js";
import { countSamples, type SampleCounts } from "../metrics/sample-counts.js";
import type { Model, ModelInput, Prediction } from "../models/model.js";
import { readsText, writesText } from "../models/saved/model-files.js";
import { SavedModel } from "../models/saved/saved-model.js";
import { findNameUses } from "../parsers/name-uses.js";
import { splitFunctions } from "../parsers/splitter.js";
import type { CodeReader } from "../languages/code-reader.js";
import { splitSubtokens } from "../tree/normalization.js";
import { MASK_TOKEN } from "../tree/tree.js";
import { labelOf } from "../evaluate/text-samples.js";
import type { Case, Cases } from "./cases.js";

export type Question = Pick<Case, "text" | "language">;

export interface Reply extends Prediction {
  /** The prediction as metrics read it. */
  readonly text: string;
}

const MOST_CLASSES = 200;

export class Oracle {
  /** Its answers are right or wrong, with nothing between. */
  readonly isClassifier: boolean;
  private readonly saved?: SavedModel;
  private readonly isNamed: boolean;

  constructor(
    readonly model: Model,
    private readonly reader: CodeReader,
    { cases, isNamed }: Cases,
  ) {
    this.saved = model instanceof SavedModel ? model : undefined;
    this.isNamed = isNamed;
    const references = new Set(cases.map(({ reference = "" }) => reference.trim()));
    const areLikeClasses = references.size <= MOST_CLASSES && ![...references].some((own) => /\s/.test(own));
    this.isClassifier = this.saved ? model.classes !== undefined : !isNamed && areLikeClasses;
  }

  /** The first is the one to go by. */
  get usualMetrics(): string[] {
    if (this.isClassifier) return ["accuracy"];
    const isLabel = this.isNamed || (this.saved && !writesText(this.saved.card));
    return isLabel ? ["f1", "chrf", "accuracy"] : ["bleu", "chrf", "accuracy"];
  }

  /** Undefined for code that the model's own parser refuses. `target` is spelled as the model answers. */
  async ask(questions: readonly Question[], target?: string, top?: number): Promise<(Reply | undefined)[]> {
    const inputs = await this.inputsOf(questions);
    const readable = inputs.filter((input) => input !== undefined);
    const answers = await this.model.predict(readable, {
      top,
      targets: target === undefined ? undefined : readable.map(() => target),
    });
    return inputs.map((input) => {
      const answer = input === undefined ? undefined : answers.shift();
      return answer && { ...answer, text: this.predictionText(answer.prediction) };
    });
  }

  async embed(questions: readonly Question[]): Promise<(Float32Array | undefined)[]> {
    const inputs = await this.inputsOf(questions);
    const vectors = await this.model.embed(inputs.filter((input) => input !== undefined));
    return inputs.map((input) => (input === undefined ? undefined : vectors.shift()));
  }

  referenceText(reference: string): string {
    const card = this.saved?.card;
    if (card && card.unit !== "pair" && !readsText(card)) return labelText(labelOf(reference.trim(), card));
    return this.isNamed ? splitSubtokens(reference).join(" ") : reference;
  }

  private predictionText(prediction: string): string {
    if (this.saved && !writesText(this.saved.card)) return labelText(prediction);
    return this.isNamed ? splitSubtokens(prediction).join(" ") : prediction;
  }

  private async inputsOf(questions: readonly Question[]): Promise<(ModelInput | undefined)[]> {
    const { saved } = this;
    const source = saved && !readsText(saved.card) ? await saved.sourceReader() : undefined;
    const inputs: (ModelInput | undefined)[] = [];
    for (const question of questions) {
      try {
        if (source) inputs.push(await source.mineText(question.text, "It"));
        else inputs.push(this.isNamed ? await this.masked(question) : question.text);
      } catch (error) {
        if (!(error instanceof TreemillError)) throw error;
        inputs.push(undefined);
      }
    }
    return inputs;
  }

  private async masked({ text, language }: Question): Promise<string> {
    const { tree, syntax } = await this.reader.readPartly(text, language);
    const [first] = splitFunctions(tree, syntax);
    const uses = first ? findNameUses(first, syntax, "recursive") : [];
    return uses.reduceRight((own, use) => own.slice(0, tree.start[use]) + MASK_TOKEN + own.slice(tree.end[use]), text);
  }
}

export function countBy(
  metric: string,
  predictions: readonly string[],
  references: readonly string[],
  language: Language,
): Promise<SampleCounts> {
  return countSamples(findMeasure(metric), predictions, references, { language: language.name });
}

export async function figuresBy(
  metrics: readonly string[],
  ...rest: [predictions: readonly string[], references: readonly string[], language: Language]
): Promise<Record<string, number>> {
  const figures: Record<string, number> = {};
  for (const metric of metrics) figures[findMeasure(metric).name] = (await countBy(metric, ...rest)).figure();
  return figures;
}
