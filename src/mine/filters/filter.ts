import type { OptionShape, OptionsOf, Step } from "../../core/step.js";
import type { Sample } from "../../dataset/sample.js";
import type { FunctionInfo } from "../../parsers/splitter.js";

export interface Filter<Shape extends OptionShape = OptionShape> extends Step<Shape> {
  readonly kind: "filter";
  /** Set where the filter reads `sample.function`. A config that joins it to a label of files is then refused. */
  readonly needsFunction?: boolean;
  keep(sample: Sample, options: OptionsOf<Shape>): boolean;
}

export type FunctionSample = Sample & { readonly function: FunctionInfo };

export function defineFilter<Shape extends OptionShape>(filter: Omit<Filter<Shape>, "kind">): Filter<Shape> {
  return { kind: "filter", ...filter };
}

export function defineFunctionFilter<Shape extends OptionShape>(
  filter: Step<Shape> & { keep(sample: FunctionSample, options: OptionsOf<Shape>): boolean },
): Filter<Shape> {
  return { kind: "filter", needsFunction: true, ...filter };
}
