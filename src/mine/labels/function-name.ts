import { masks } from "../../parsers/name-uses.js";
import { defineLabel } from "./label.js";

export const functionName = defineLabel({
  name: "function name",
  description: "One sample a function, labelled with its normalized name, which becomes `METHOD_NAME` in the tree.",
  unit: "function",
  normalizes: true,
  options: (z) => ({
    mask: z
      .enum(masks)
      .default("recursive")
      .describe(
        "`declaration` masks the name there only. `recursive` also masks calls and method references that have no receiver, or `this`, `self` or `super`. `all` masks every token so spelled.",
      ),
    constructors: z.boolean().default(false).describe("Keeps constructors, whose name is their class's."),
  }),
  label({ function: info }, { mask, constructors }) {
    if (info?.isConstructor && !constructors) return { drop: "no constructors" };
    return info && { label: info.name, normalize: true, mask };
  },
});
