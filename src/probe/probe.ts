import { SkipError } from "../core/errors.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Holdout } from "../dataset/sample.js";
import { askOnce, type Ask } from "../evaluate/ask-model.js";
import type { DataOptions, DataUse, Example, TextContext } from "../evaluate/example.js";
import { openExamples, type Examples } from "../evaluate/open-examples.js";
import { withAnswers } from "../evaluate/search.js";
import { findMeasure } from "../metrics/registry.js";
import { countSamples, type SampleCounts } from "../metrics/sample-counts.js";
import type { Model, ModelTask, Prediction } from "../models/model.js";
import { CodeReader } from "../languages/code-reader.js";
import { languageNamed } from "../languages/registry.js";
import type { Code } from "../transform/code.js";

export interface ProbeOptions extends DataOptions {
  readonly onProgress?: (progress: { readonly done: number; readonly total: number }) => void;
}

export type CodeExample = Example & { readonly text: string };

type Query = Pick<CodeExample, "text" | "language"> & TextContext;

export interface Reply extends Prediction {
  /** The prediction as metrics read it. */
  readonly text: string;
}

/** As metrics read it. */
export interface Expected {
  readonly reference: string;
  /** Only where a sample has several: all of them, `reference` first. */
  readonly references?: readonly string[];
}

export interface AnswerPair extends Expected {
  readonly prediction: string;
}

/** Undefined if there are no texts. */
export function expecting(texts: readonly string[]): Expected | undefined {
  return texts.length === 0 ? undefined : { reference: texts[0], ...(texts.length > 1 && { references: texts }) };
}

export function contextOf({ surroundings, second, id, path, range }: Example): TextContext {
  return { surroundings, second, id, path, range };
}

const EXAMPLES_TO_TELL_BY = 20;

/** A model with its examples, for an experiment that rewrites their code and asks again. */
export class Probe {
  readonly reader = new CodeReader();
  readonly task?: ModelTask;
  readonly holdout: Holdout;
  private referencesAreCode?: Promise<boolean>;

  private constructor(
    readonly model: Model,
    private readonly data: Examples,
    readonly examples: readonly CodeExample[],
    readonly skipped: readonly Skipped[],
    private readonly onSkipped: (skipped: Skipped) => void,
  ) {
    ({ task: this.task, holdout: this.holdout } = data);
  }

  /** Holds all the examples in memory while `use` runs. The model stays open. */
  static async run<Result>(
    given: Model,
    paths: readonly string[],
    options: DataOptions & Omit<DataUse, "withText">,
    use: (probe: Probe) => Promise<Result>,
  ): Promise<Result> {
    const [examples, skipped] = [[] as CodeExample[], [] as Skipped[]];
    const onSkipped = (own: Skipped): void => {
      skipped.push(own);
      options.onSkipped?.(own);
    };
    const model = await withAnswers(given, paths, options);
    const data = await openExamples(model, paths, { ...options, onSkipped, withText: true });
    const probe = new Probe(model, data, examples, skipped, onSkipped);
    try {
      for await (const { input, ...example } of data.read())
        if (input !== undefined || options.answers === "required") examples.push(example as CodeExample);
      return await use(probe);
    } finally {
      await probe.reader.close();
      await data.close();
    }
  }

  /** The first is the one to go by. Undefined where the task is not known. */
  get usualMetrics(): string[] | undefined {
    if (this.task !== "generation") return this.task && ["accuracy"];
    return [this.data.spelling.isText ? "bleu" : "f1", "chrf", "accuracy"];
  }

  /** Undefined for code that the model's own parser refuses. `target` is spelled as the model answers. */
  async ask(queries: readonly Query[], target?: string): Promise<(Reply | undefined)[]> {
    const answers = await this.query(queries, (inputs, origins) =>
      this.model.predict(inputs, { targets: target === undefined ? undefined : inputs.map(() => target), origins }),
    );
    const { spelling, labelOfAnswer } = this.data;
    return answers.map((answer) => answer && { ...answer, text: spelling.textOf(labelOfAnswer(answer.prediction)) });
  }

  embed(queries: readonly Query[]): Promise<(Float32Array | undefined)[]> {
    return this.query(queries, (inputs) => this.model.embed(inputs));
  }

  score(metric: string, pairs: readonly AnswerPair[]): Promise<SampleCounts> {
    const [predictions, references] = [
      pairs.map((own) => own.prediction),
      pairs.map((own) => own.references ?? own.reference),
    ];
    return countSamples(findMeasure(metric), predictions, references, { language: this.examples[0].language });
  }

  /** As metrics read them. */
  referencesOf({ reference, references = reference === undefined ? [] : [reference] }: Example): string[] {
    return references.map((label) => this.data.spelling.textOf(label));
  }

  leaveOut({ id, path }: Example, reason: string, message: string): void {
    this.onSkipped({ path, id, reason, message });
  }

  /** Lists the example as skipped if the text does not parse. */
  async codeOf(example: CodeExample, text = example.text): Promise<Code | undefined> {
    try {
      return await this.reader.read(text, languageNamed(example.language));
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      this.leaveOut(example, error.reason, (text === example.text ? "" : "in its reference, ") + error.message);
      return undefined;
    }
  }

  /** Its code, and its references too where most references are code, as the fix of a bug is. */
  async sidesOf(example: CodeExample): Promise<Code[] | undefined> {
    const code = await this.codeOf(example);
    if (!code || !(await (this.referencesAreCode ??= this.areReferencesCode()))) return code && [code];
    const sides = [code];
    for (const text of this.referencesOf(example)) {
      const reference = await this.codeOf(example, text);
      if (!reference) return undefined;
      sides.push(reference);
    }
    return sides;
  }

  private async query<Answer>(queries: readonly Query[], ask: Ask<Answer>): Promise<(Answer | undefined)[]> {
    const prepared = [];
    for (const query of queries) {
      const { input } = await this.data.inputFor(query.text, query.language, query);
      prepared.push({ ...query, input });
    }
    return askOnce(prepared, ask);
  }

  private async areReferencesCode(): Promise<boolean> {
    const some = this.examples.slice(0, EXAMPLES_TO_TELL_BY);
    let pairs = 0;
    for (const example of some) {
      const [reference = ""] = this.referencesOf(example);
      if (/[(=;]/.test(reference) && (await this.reader.tryRead(reference, languageNamed(example.language)))) pairs++;
    }
    return 2 * pairs > some.length;
  }
}
