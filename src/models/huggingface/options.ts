import { wholeNumber, type OptionsOf, type Zod } from "../../core/step.js";
import type { TrainingConfig } from "../config.js";
import { beamOptions, reverseOption } from "../options.js";

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the config's type comes from it
export const huggingFaceOptions = (zod: Zod) => ({
  pretrained: zod
    .string()
    .default("")
    .describe("The model to start from: a name on the hub, or a folder. `huggingface:NAME` sets it."),
  reverse: reverseOption(zod),
  maxInputTokens: wholeNumber(zod, 8)
    .default(512)
    .describe("The most tokens that the model reads of an input, or of a pair together. Its own limit holds too."),
  keep: zod.enum(["start", "end"]).default("start").describe("Which part of a longer input is read."),
  maxLabelTokens: wholeNumber(zod, 2).default(128).describe("The most tokens of an answer that it learns or writes."),
  prefix: zod.string().default("").describe("Text before each input, such as `summarize: `."),
  separator: zod.string().default("\nAnswer:").describe("What a decoder reads between an input and its answer."),
  beam: beamOptions(zod).beam,
  pooling: zod
    .enum(["mean", "first"])
    .default("mean")
    .describe("A vector is the mean of the last layer's states, or that of the first token."),
  temperature: zod
    .number("expected a number above 0")
    .positive()
    .default(0.05)
    .describe("For the searches. Divides each cosine in the loss."),
  bfloat16: zod.boolean().default(false).describe("Trains in mixed precision, which is faster on recent GPUs."),
});

export type HuggingFaceConfig = TrainingConfig & OptionsOf<ReturnType<typeof huggingFaceOptions>>;
