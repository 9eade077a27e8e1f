import { TreemillError } from "../core/errors.js";
import type { ModelInput } from "../models/model.js";
import { originOf, type Example, type TextContext } from "./example.js";

const EXAMPLES_AT_ONCE = 32;

/** `origins` has a key for the example of each input. */
export type Ask<Answer> = (inputs: ModelInput[], origins: string[]) => Promise<Answer[]>;

/** One call for all that have an input. The others get no answer. */
export async function askOnce<Answer>(
  examples: readonly (Pick<Example, "input"> & TextContext)[],
  ask: Ask<Answer>,
): Promise<(Answer | undefined)[]> {
  const asked = examples.filter(({ input }) => input !== undefined);
  const inputs = asked.map(({ input }) => input as ModelInput);
  const answers = await ask(inputs, asked.map(originOf));
  if (answers.length !== inputs.length)
    throw new TreemillError(`The model gave ${answers.length} answers to ${inputs.length} inputs.`);
  let next = 0;
  return examples.map(({ input }) => (input === undefined ? undefined : answers[next++]));
}

/** Asks in batches, and yields each example with its answer. */
export async function* askEach<Answer>(
  examples: AsyncIterable<Example>,
  ask: Ask<Answer>,
  size?: number,
): AsyncGenerator<[Example, Answer | undefined]> {
  for await (const batch of inBatches(examples, size))
    yield* (await askOnce(batch, ask)).map((answer, at): [Example, Answer | undefined] => [batch[at], answer]);
}

export async function* inBatches<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  size = EXAMPLES_AT_ONCE,
): AsyncGenerator<Item[]> {
  const batch: Item[] = [];
  for await (const item of items) if (batch.push(item) === size) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}
