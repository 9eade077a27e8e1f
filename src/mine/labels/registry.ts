import { basename, dirname } from "node:path";
import { findNamed } from "../../core/names.js";
import type { StepConfig } from "../../core/step.js";
import { languages } from "../../languages/registry.js";
import { descriptionIn, isInherited } from "../../parsers/docs/description.js";
import { readDoc } from "../../parsers/docs/read-doc.js";
import { masks, maskOf } from "../../parsers/name-uses.js";
import { EMPTY_TOKEN } from "../../tree/tree.js";
import { defineLabel, type Label } from "./label.js";

const MASKS_OR_NONE = ["none", ...masks] as const;

export const functionName = defineLabel({
  name: "function name",
  description: "One sample per function, labelled with its normalized name, which becomes `METHOD_NAME` in the tree.",
  unit: "function",
  normalizes: true,
  options: (z) => ({
    mask: z
      .enum(masks)
      .default("recursive")
      .describe(
        "`declaration` masks the name there only. `recursive` also masks each mention of the function, or of the one that it overrides. `all` adds every token so spelled.",
      ),
    constructors: z
      .boolean()
      .default(false)
      .describe(
        "Keeps constructors, whose name is their class's, and conversion operators, whose form tells their label.",
      ),
  }),
  label({ function: info, language }, { mask, constructors }) {
    if (info?.isConstructor && !constructors) return { drop: "no constructors" };
    const conversionName = languages.find(({ name }) => name === language)?.conversionName;
    if (info && info.name === conversionName && !constructors) return { drop: "conversion operator" };
    return info && { label: info.name, normalize: true, mask };
  },
});

export const fileName = defineLabel({
  name: "file name",
  description: "One sample per file, labelled with its name as it stands, such as `Stack.java`.",
  unit: "file",
  options: (z) => ({
    hideNames: z
      .boolean()
      .default(true)
      .describe("Masks the type, function or module that is named as the file, with its mentions."),
  }),
  label: ({ file }, { hideNames }) => ({ label: basename(file), hidesName: hideNames ? "file" : undefined }),
});

const folderOf = ({ file }: { readonly file: string }): string => basename(dirname(file));

const folderName = defineLabel({
  name: "folder name",
  description: "One sample per file, labelled with the name of the folder that holds it.",
  unit: "file",
  classOf: folderOf,
  options: (z) => ({
    hideNames: z
      .boolean()
      .default(true)
      .describe("Leaves out the file's package and namespace names, also where an import or a name repeats them."),
  }),
  label: (subject, { hideNames }) => ({ label: folderOf(subject), hidesName: hideNames ? "package" : undefined }),
});

const docstring = defineLabel({
  name: "docstring",
  description:
    "One sample per documented function, labelled with its normalized description, which is absent from the tree. Markup, tags and examples are removed.",
  unit: "function",
  normalizes: true,
  canBeAbsent: true,
  options: (z) => ({
    part: z.enum(["first sentence", "whole"]).default("first sentence").describe("How much of the description."),
    mask: z
      .enum(MASKS_OR_NONE)
      .default("none")
      .describe("Masks the function's name in the tree, as the label `function name` does."),
  }),
  label({ function: info, syntax, language }, { part, mask }) {
    const convention = languages.find(({ name }) => name === language)?.docs;
    const doc = info && readDoc(info, syntax, convention);
    if (!doc) return { drop: "no docstring" };
    const description = descriptionIn(doc.text, info.name, convention);
    if (!description) return { drop: isInherited(doc.text) ? "inherited docstring" : "docstring without description" };
    const label = part === "whole" ? description.whole : description.firstSentence;
    return { label, normalize: true, mask: maskOf(mask), hide: doc.nodes };
  },
});

const column = defineLabel({
  name: "column",
  description:
    "One sample per row of a table, labelled with its `label` column as given, so that `0` and `1` stay labels.",
  unit: "row",
  canBeAbsent: true,
  options: (z) => ({
    mask: z
      .enum(MASKS_OR_NONE)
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

const noLabel = defineLabel({
  name: "none",
  description: "One sample per function, with no label and nothing masked, for pre-training. `label` is `<E>`.",
  unit: "function",
  options: () => ({}),
  // Not an empty label, since a line of path contexts starts with one.
  label: ({ function: info }) => info && { label: EMPTY_TOKEN, written: "" },
});

export const isNoLabel = ({ name }: StepConfig): boolean => findNamed(name, [noLabel]) !== undefined;

export const labels: readonly Label[] = [functionName, fileName, folderName, docstring, column, noLabel];
