// Options that more than one model has.
import type { z } from "zod";
import { upperBound, wholeNumber, type Zod } from "../core/step.js";

type Defaulted<Schema extends z.ZodType> = z.ZodDefault<Schema>;
type Limit = Defaulted<z.ZodNullable<z.ZodInt>>;

// Far above any published size. A typo should get a message, and not try to allocate terabytes.
const WIDEST_LAYER = 8192;

export function layerSize(zod: Zod, size: number, description: string): Defaulted<z.ZodInt> {
  const whole = zod.int(`expected a whole number from 1 to ${WIDEST_LAYER}`);
  return whole.min(1).max(WIDEST_LAYER).default(size).describe(description);
}

export function dropoutRate(zod: Zod, rate: number, description: string): Defaulted<z.ZodNumber> {
  return zod.number("expected a number from 0 to below 1").min(0).lt(1).default(rate).describe(description);
}

export function maxContexts(zod: Zod): Defaulted<z.ZodInt> {
  return wholeNumber(zod, 1)
    .default(200)
    .describe(
      "The most contexts of a sample that the model reads. Each epoch draws them anew; a prediction always draws the same.",
    );
}

export function subtokenOptions(zod: Zod): { maxWords: Limit; maxSubtokens: Defaulted<z.ZodInt> } {
  return {
    maxWords: upperBound(zod, 1, 190_000).describe("The size of the vocabulary of subtokens."),
    maxSubtokens: wholeNumber(zod, 1).default(5).describe("The most subtokens of a token that the model reads."),
  };
}

export function maxInputWords(zod: Zod): Defaulted<z.ZodInt> {
  return wholeNumber(zod, 1).default(200).describe("The most words of an input that the model reads, from its start.");
}

/** Of every decoder. */
export function writingOptions(zod: Zod): {
  maxLabelWords: Defaulted<z.ZodInt>;
  copy: Defaulted<z.ZodBoolean>;
  repeatWords: Defaulted<z.ZodNullable<z.ZodBoolean>>;
} {
  return {
    maxLabelWords: wholeNumber(zod, 1)
      .default(6)
      .describe("The most words of a label that the model learns or writes."),
    copy: zod
      .boolean()
      .default(false)
      .describe("Lets the decoder write a word of its input, even one in no vocabulary."),
    repeatWords: zod
      .boolean()
      .nullable()
      .default(null)
      .describe("Whether the decoder may write a word twice. By default only if 5% of the training labels do."),
  };
}

/** Without these two, the papers' models learn little at a useful learning rate. */
export function stabilityOptions(zod: Zod): {
  layerNorm: Defaulted<z.ZodBoolean>;
  attentionScale: Defaulted<z.ZodNumber>;
} {
  return {
    layerNorm: zod
      .boolean()
      .default(true)
      .describe("Normalizes each context or node, and the decoder's output, before a `tanh`."),
    attentionScale: zod
      .number("expected a number above 0")
      .positive()
      .default(0.2)
      .describe("Multiplies the scores of attention."),
  };
}

export function decoderOptions(zod: Zod): {
  decoderSize: Defaulted<z.ZodInt>;
  labelEmbeddingSize: Defaulted<z.ZodInt>;
  decoderDropout: Defaulted<z.ZodNumber>;
} & ReturnType<typeof writingOptions> &
  ReturnType<typeof stabilityOptions> {
  return {
    decoderSize: layerSize(zod, 320, "The size of the decoder's state."),
    labelEmbeddingSize: layerSize(zod, 128, "The size of a label word's embedding."),
    decoderDropout: dropoutRate(zod, 0.1, "Dropout on the decoder's output."),
    ...writingOptions(zod),
    ...stabilityOptions(zod),
  };
}

export function beamOptions(zod: Zod): { beam: Defaulted<z.ZodInt>; lengthPower: Defaulted<z.ZodNumber> } {
  return {
    beam: wholeNumber(zod, 1).max(1000).default(1).describe("The width of beam search. `--beam` overrides it."),
    lengthPower: zod
      .number("expected a number from 0 to 2")
      .min(0)
      .max(2)
      .default(1)
      .describe("Beam search divides a log-probability by this power of the length."),
  };
}

export function reverseOption(zod: Zod): Defaulted<z.ZodBoolean> {
  return zod
    .boolean()
    .default(false)
    .describe("Learns the code from the label, or a table's input from its reference.");
}
