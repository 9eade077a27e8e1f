import { maskOf, masks } from "../../parsers/name-uses.js";
import { defineLabel } from "./label.js";

export const column = defineLabel({
  name: "column",
  description: "One sample a table's row, labelled with its `label` column as given, so that `0` and `1` stay labels.",
  unit: "row",
  canBeAbsent: true,
  options: (z) => ({
    mask: z
      .enum(["none", ...masks])
      .default("none")
      .describe("Masks the names of the row's functions, as `function name` does."),
    normalize: z
      .boolean()
      .default(false)
      .describe("Splits the label into subtokens, for one that is a name or a sentence."),
  }),
  classOf: ({ row }, { normalize }) => (normalize ? null : (row?.label ?? null)),
  label: ({ row }, { mask, normalize }) => (row?.label ? { label: row.label, normalize, mask: maskOf(mask) } : null),
});
