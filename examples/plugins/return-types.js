// A label, a filter and a storage of one's own. configs/plugins.yaml uses them. The types are optional.

/** @type {import("treemill").Label} */
export const returnType = {
  kind: "label",
  name: "return type",
  description: "Labels each function with the type that it returns.",
  unit: "function",
  label: (subject) => subject.function?.returnType ?? null,
};

/** @type {import("treemill").Filter<{ most: import("zod").ZodDefault<import("zod").ZodInt> }>} */
export const byParameterCount = {
  kind: "filter",
  name: "by parameter count",
  description: "Drops functions that have too many parameters.",
  needsFunction: true,
  options: (z) => ({ most: z.int().min(0).default(3) }),
  keep: (sample, { most }) => (sample.function?.parameters.length ?? 0) <= most,
};

/** @type {import("treemill").LineStorage} */
export const nodeTypes = {
  kind: "storage",
  name: "node types",
  description: "A line a sample: its label, then its node types in pre-order.",
  file: "types.txt",
  line: ({ label, tree }) => [label, ...tree.root.subtree().map((node) => node.type)].join(" "),
};
