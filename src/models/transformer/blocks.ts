// The sublayers of "Attention Is All You Need", by Vaswani et al. Each normalizes its input first and adds its result to
// it, as in "On Layer Normalization in the Transformer Architecture", by Xiong et al.
import type { Attention, Graph, Value } from "../nn/graph.js";
import type { AttentionOptions } from "../nn/kernels.js";
import { matrix, normWeights, type WeightSpecs } from "../nn/weight-specs.js";

export interface BlockOptions {
  readonly hiddenSize: number;
  readonly heads: number;
  readonly feedForwardSize: number;
  readonly dropout: number;
}

/** What an attention sublayer reads. */
export interface KeysAndValues {
  readonly keys: Value;
  readonly values: Value;
}

export function attentionWeights(name: string, { hiddenSize }: BlockOptions): WeightSpecs {
  const matrices = ["query", "key", "value", "output"].map(
    (part) => [`${name}.${part}`, matrix(hiddenSize, hiddenSize)] as const,
  );
  return { ...normWeights(`${name}.norm`, hiddenSize), ...Object.fromEntries(matrices) };
}

export function feedForwardWeights(name: string, { hiddenSize, feedForwardSize }: BlockOptions): WeightSpecs {
  return {
    ...normWeights(`${name}.norm`, hiddenSize),
    [`${name}.widen`]: matrix(hiddenSize, feedForwardSize),
    [`${name}.narrow`]: matrix(feedForwardSize, hiddenSize),
  };
}

/** The weights of `count` layers, and of the norm after the last. */
export function stackWeights(
  name: string,
  count: number,
  size: number,
  ofLayer: (name: string) => WeightSpecs,
): WeightSpecs {
  const layers = layerNames(name, count).flatMap((layer) => Object.entries(ofLayer(layer)));
  return { ...Object.fromEntries(layers), ...normWeights(`${name}.norm`, size) };
}

export function layerNames(name: string, count: number): string[] {
  return Array.from({ length: count }, (_, layer) => `${name}.${layer}`);
}

export function keysAndValues(graph: Graph, name: string, x: Value): KeysAndValues {
  return { keys: graph.linear(x, `${name}.key`), values: graph.linear(x, `${name}.value`) };
}

/** `read` is given the normalized input, from which self-attention makes its keys. */
export function attentionSublayer(
  graph: Graph,
  name: string,
  x: Value,
  read: (normalized: Value) => KeysAndValues,
  { hiddenSize, heads, dropout }: BlockOptions,
  spans: Pick<AttentionOptions, "queries" | "keys" | "isCausal">,
): { output: Value; attention: Attention } {
  const normalized = graph.layerNorm(x, `${name}.norm`);
  const { keys, values } = read(normalized);
  const options = { ...spans, heads, scale: (hiddenSize / heads) ** -0.5 };
  const attention = graph.attend(graph.linear(normalized, `${name}.query`), keys, values, options);
  return { output: graph.add(x, graph.dropout(graph.linear(attention.context, `${name}.output`), dropout)), attention };
}

export function feedForwardSublayer(graph: Graph, name: string, x: Value, { dropout }: BlockOptions): Value {
  const wide = graph.activate(graph.linear(graph.layerNorm(x, `${name}.norm`), `${name}.widen`), "silu");
  return graph.add(x, graph.dropout(graph.linear(wide, `${name}.narrow`), dropout));
}
