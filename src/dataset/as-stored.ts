import type { StepConfig } from "../core/step.js";
import type { Sample } from "./sample.js";
import type { EncoderContext, DecodedSample, SampleForm } from "./storage.js";
import { formOf } from "./storages/registry.js";

/** What a built-in storage would write of a sample and read back. Throws a SkipError where it has too many paths. */
export function asStored(sample: Sample, storage: StepConfig, context: EncoderContext): DecodedSample {
  return (formOf(storage) as SampleForm).of(sample, storage, context);
}
