// The types of a JSONL file's keys, as Hugging Face's `datasets` wants them in a card. Without them it guesses from the
// first lines, and fails on a later one that has an optional key.

/** A scalar, a list of one type, or an object. Any value may be absent. */
export type Feature = "string" | "int32" | "bool" | readonly [Feature] | Features;

export interface Features {
  readonly [key: string]: Feature;
}

const position: Features = { l: "int32", c: "int32" };
export const RANGE: Features = { start: position, end: position };

export function metadataFeatures(carry: readonly string[] | undefined): Features {
  return {
    id: "string",
    label: "string",
    path: "string",
    project: "string",
    range: RANGE,
    fingerprint: "string",
    hasSyntaxError: "bool",
    ...(carry && { columns: Object.fromEntries(carry.map((name) => [name, "string" as const])) }),
    name: "string",
    parameters: [{ name: "string", type: "string" }],
    returnType: "string",
    modifiers: ["string"],
    annotations: ["string"],
    enclosing: { kind: "string", name: "string" },
    isConstructor: "bool",
    otherTokens: ["string"],
  };
}

const isList = (feature: Feature): feature is readonly [Feature] => Array.isArray(feature);

/** In the card's notation. */
export function spellFeatures(features: Features): object[] {
  return Object.entries(features).map(([name, feature]) => ({ name, ...spell(feature) }));
}

function spell(feature: Feature): object {
  if (typeof feature === "string") return { dtype: feature };
  if (!isList(feature)) return { struct: spellFeatures(feature) };
  const [item] = feature;
  return { list: typeof item === "string" ? item : isList(item) ? spell(item) : spellFeatures(item) };
}
