// A model that is another program: a line of JSON in, and a line out.
import { z } from "zod";
import { plural } from "../core/counting.js";
import { TreemillError, UsageError } from "../core/errors.js";
import { Child, ChildFailure } from "../runtime/child.js";
import { isTextPair } from "./model.js";
import type { Model, ModelInput, ModelTask, Prediction, PredictOptions } from "./model.js";

export interface CommandOptions {
  /** It picks the metrics. By default the data says it, as a dataset does. */
  readonly task?: ModelTask;
  /** The most inputs in one request. By default 32. */
  readonly batchSize?: number;
  /** For one answer, the first with the program's start. By default 600. */
  readonly timeoutSeconds?: number;
}

/** Stands for each mention of the name that is wanted. */
export const NAME_MASK = "<mask>";

const MOST_CACHED_CHARACTERS = 50_000_000;

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const candidate = z.object({ prediction: text, score: z.number().nullish() });
const outputSchema = candidate.partial().extend({
  targetScore: z.number().nullish(),
  vector: z.array(z.number()).nullish(),
  candidates: z.array(candidate).nullish(),
  probabilities: z.record(z.string(), z.number()).nullish(),
});
const answerSchema = z.object({ outputs: z.array(outputSchema) });
type CommandOutput = z.output<typeof outputSchema>;

/** What a request has beside its inputs and targets. */
type Extras = Readonly<Record<string, unknown>>;

/** The program starts at the first request, and answers are cached. A `score` that it does not give is NaN. */
export class CommandModel implements Model {
  readonly description: string;
  readonly task?: ModelTask;
  /** Known from the first answer that has `probabilities`. */
  classes?: readonly string[];
  private running?: Child;
  private readonly answers = new Map<string, CommandOutput>();
  private cachedCharacters = 0;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private vectorSize?: number;

  /** Text is a line for the shell, and a list is a program with its arguments. */
  constructor(
    private readonly command: string | readonly string[],
    private readonly options: CommandOptions = {},
  ) {
    this.description = [command].flat().join(" ");
    this.task = options.task;
    if (this.description.trim() === "") throw new UsageError("The model's command is empty.");
  }

  async predict(inputs: readonly ModelInput[], { targets, top = 1 }: PredictOptions = {}): Promise<Prediction[]> {
    return (await this.ask(inputs, top > 1 ? { top } : {}, targets)).map((output) => this.predictionOf(output, top));
  }

  /** Names for what NAME_MASK stands for in each input. */
  async fill(inputs: readonly string[], top: number): Promise<Prediction[]> {
    return (await this.ask(inputs, { mask: NAME_MASK, top })).map((output) => this.predictionOf(output, top));
  }

  async embed(inputs: readonly ModelInput[]): Promise<Float32Array[]> {
    return (await this.ask(inputs, { vectors: true })).map(({ vector }) => {
      if (!vector?.length) throw this.failure('an output has no "vector"');
      if (vector.length !== (this.vectorSize ??= vector.length))
        throw this.failure(`it gave vectors of ${this.vectorSize} and of ${vector.length} numbers`);
      return Float32Array.from(vector);
    });
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.stop();
  }

  private predictionOf(output: CommandOutput, top: number): Prediction {
    const { prediction, score, targetScore, candidates, probabilities } = output;
    if (prediction === undefined) throw this.failure('an output has no "prediction"');
    const given = candidates?.length ? candidates : [{ prediction, score }];
    return {
      prediction,
      score: score ?? NaN,
      targetScore: targetScore ?? undefined,
      candidates: given.slice(0, top).map((own) => ({ ...own, score: own.score ?? NaN })),
      probabilities: probabilities ? this.inClassOrder(probabilities) : undefined,
    };
  }

  private inClassOrder(probabilities: Readonly<Record<string, number>>): Float32Array {
    const given = Object.keys(probabilities);
    const classes = (this.classes ??= given);
    if (given.length !== classes.length || !classes.every((name) => Object.hasOwn(probabilities, name)))
      throw this.failure('the "probabilities" of two outputs are of different classes');
    return Float32Array.from(classes, (name) => probabilities[name]);
  }

  /** One request at a time, since answers carry no id. */
  private ask(inputs: readonly ModelInput[], extras: Extras, targets?: readonly string[]): Promise<CommandOutput[]> {
    const turn = this.lastTurn.then(() => this.answer(inputs, extras, targets));
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async answer(
    inputs: readonly ModelInput[],
    extras: Extras,
    targets?: readonly string[],
  ): Promise<CommandOutput[]> {
    if (inputs.some((input) => typeof input !== "string" && !isTextPair(input)))
      throw new UsageError("A model command takes only text.");
    const { answers } = this;
    if (this.cachedCharacters > MOST_CACHED_CHARACTERS) {
      answers.clear();
      this.cachedCharacters = 0;
    }
    const keys = inputs.map((input, at) => JSON.stringify([extras, targets?.[at], input]));
    const wanted = [...new Map(keys.map((key, at) => [key, at]))].filter(([key]) => !answers.has(key));
    while (wanted.length > 0) {
      const batch = wanted.splice(0, this.options.batchSize ?? 32);
      const request = {
        inputs: batch.map(([, at]) => inputs[at]),
        targets: targets && batch.map(([, at]) => targets[at]),
        ...extras,
      };
      const outputs = await this.exchange(JSON.stringify(request));
      if (outputs.length !== batch.length)
        throw this.failure(`it gave ${plural(outputs.length, "output")} for ${plural(batch.length, "input")}`);
      for (const [at, [key]] of batch.entries()) {
        answers.set(key, outputs[at]);
        this.cachedCharacters += key.length + 4 * (outputs[at].vector?.length ?? 0);
      }
    }
    return keys.map((key) => answers.get(key) as CommandOutput);
  }

  private async exchange(request: string): Promise<CommandOutput[]> {
    const child = (this.running ??= this.start());
    child.send(request);
    const line = await child.readLine(this.options.timeoutSeconds ?? 600).catch((error: unknown) => {
      if (!(error instanceof ChildFailure)) throw error;
      const advice = "Does it flush its output after each line? If it is only slow, raise --model-timeout.";
      throw this.failure(error.message, error.kind === "timed out" ? advice : undefined);
    });
    let answer: unknown;
    try {
      answer = JSON.parse(line);
    } catch {
      throw this.failure(
        `it printed a line that is not JSON: ${JSON.stringify(line.slice(0, 200))}`,
        "All but its answers must go to standard error.",
      );
    }
    const { data, error } = answerSchema.safeParse(answer);
    if (data) return data.outputs;
    throw this.failure(
      `its answer has no sound "${error.issues[0].path.join(".") || "outputs"}": ${line.slice(0, 200)}`,
    );
  }

  private start(): Child {
    const { command } = this;
    const shell = process.platform === "win32" ? ["cmd.exe", "/c"] : ["/bin/sh", "-c"];
    const argv = typeof command === "string" ? [...shell, command] : command;
    // Python would otherwise read and write in the locale's encoding.
    return new Child({ argv, env: { PYTHONUNBUFFERED: "1", PYTHONIOENCODING: "utf-8" } });
  }

  private failure(problem: string, advice?: string): TreemillError {
    return new TreemillError(`The model \`${this.description}\` failed: ${problem}${advice ? `\n${advice}` : ""}`);
  }
}
