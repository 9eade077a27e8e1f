import { languages } from "../../languages/registry.js";
import { descriptionIn, isInherited } from "../../parsers/docs/description.js";
import { readDoc } from "../../parsers/docs/read-doc.js";
import { maskOf, masks } from "../../parsers/name-uses.js";
import { defineLabel } from "./label.js";

export const docstring = defineLabel({
  name: "docstring",
  description:
    "One sample a documented function, labelled with its normalized description, which is absent from the tree. Markup, tags and examples are removed.",
  unit: "function",
  normalizes: true,
  canBeAbsent: true,
  options: (z) => ({
    part: z.enum(["first sentence", "whole"]).default("first sentence").describe("How much of the description."),
    mask: z
      .enum(["none", ...masks])
      .default("none")
      .describe("Masks the function's name in the tree, as the label `function name` does."),
  }),
  label({ function: info, syntax, language }, { part, mask }) {
    const convention = languages.find(({ name }) => name === language)?.docs;
    const doc = info && readDoc(info, syntax, convention);
    if (!doc) return { drop: "no docstring" };
    const description = descriptionIn(doc.text, info.name, convention);
    if (!description) return { drop: isInherited(doc.text) ? "inherited docstring" : "docstring without description" };
    return {
      label: part === "whole" ? description.whole : description.firstSentence,
      normalize: true,
      mask: maskOf(mask),
      hide: doc.nodes,
    };
  },
});
