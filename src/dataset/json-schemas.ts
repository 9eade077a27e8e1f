// The JSON Schemas of manifest.json and of a line of metadata.jsonl. Each fits every format up to this release's.
import { z } from "zod";
import type { JsonSchema } from "../config/json-schema.js";
import { FORMAT_VERSION, type Manifest } from "./manifest.js";
import type { MetadataLine } from "./metadata.js";
import { holdouts } from "./sample.js";

/** The compiler then refuses a shape that lacks one of the type's keys, or gives it another type. */
type ShapeOf<Value> = { readonly [Key in keyof Value]-?: z.ZodType<Value[Key]> };

const amount = z.int().min(0);
const text = z.string();
const counter = z.record(text, amount);
const byHoldout = z.partialRecord(z.enum(holdouts), amount);
const hex = (digits: number): z.ZodString => text.regex(new RegExp(`^[0-9a-f]{${digits}}$`));
const position = z.strictObject({ l: z.int().min(1), c: z.int().min(1) });

const manifestShape: ShapeOf<Manifest> = {
  formatVersion: z.int().min(1).max(FORMAT_VERSION),
  versions: z.strictObject({
    treemill: text,
    node: text,
    mining: amount.optional().describe("Rises when the same source and config come to give other samples."),
    parsers: z.record(text, z.strictObject({ name: text, version: text })).describe("By language."),
  }),
  config: z.looseObject({}).describe("The mining config, with every default filled in."),
  unit: z.enum(["function", "file"]).describe("What a sample is."),
  storages: z
    .array(z.strictObject({ config: z.looseObject({ name: text }), folder: text }))
    .min(1)
    .describe("Each storage with its options, and the folder that holds its languages."),
  holdouts: z.record(text, byHoldout).describe("The number of samples, by language and holdout."),
  counts: z
    .strictObject({
      files: z.strictObject({
        found: amount,
        parsed: amount,
        partlyParsed: amount,
        leftOut: counter.optional(),
        skipped: counter,
      }),
      samples: z.strictObject({ found: amount, written: amount, dropped: counter, skipped: counter }),
    })
    .describe("In each part, `found` is the sum of the rest. An archive's entry and a table's row count as files."),
  quality: z
    .strictObject({ samples: amount, withSyntaxError: amount, withLabelInTokens: amount })
    .optional()
    .describe("Of the samples that were mined, before copies were dropped. Since format 3."),
  labels: z
    .array(z.strictObject({ label: text, written: amount, lost: counter }))
    .optional()
    .describe("Only where the labels are classes."),
  split: z
    .strictObject({ by: z.enum(["project", "file", "row"]), groups: byHoldout })
    .optional()
    .describe("What a split kept together, and how many such groups each holdout got."),
  input: z
    .strictObject({ listing: text, content: text, usersFiles: z.record(text, text) })
    .optional()
    .describe("Digests of the sources and plugins, for --resume."),
  reproducible: z.boolean().describe("False if a file was too slow or its parser failed."),
  warnings: z.array(text),
  checksums: z
    .record(text, z.strictObject({ bytes: amount, sha256: hex(64) }))
    .describe("By path. `ast_{0..9}.dot` stands for ten files, joined in order."),
  cards: z.record(text, hex(64)).optional().describe("The SHA-256 of each README.md as written. Since format 4."),
};

const metadataShape: ShapeOf<MetadataLine> = {
  id: text.describe("For a function, the `path:line:column` of its name. For a file or row, its path or id."),
  label: text.describe("As every storage writes it: normalized and escaped."),
  path: text,
  project: text.nullable(),
  range: z
    .strictObject({ start: position, end: position })
    .describe("Lines and columns count from 1, columns are UTF-16 units, and the end is exclusive."),
  fingerprint: hex(16).optional().describe("A hash of the sample's code. Since format 3."),
  hasSyntaxError: z.literal(true).optional(),
  columns: z.record(text, text.nullable()).optional().describe("With `carry`: the row's cells. Since format 4."),
  name: text.optional().describe("A function's name as written. The keys up to `isConstructor` go with it."),
  parameters: z.array(z.strictObject({ name: text.nullable(), type: text.nullable() })).optional(),
  returnType: text.nullable().optional(),
  modifiers: z.array(text).optional(),
  annotations: z.array(text).optional(),
  enclosing: z.strictObject({ kind: text, name: text.nullable() }).nullable().optional(),
  isConstructor: z.boolean().optional(),
  otherTokens: z.array(text).optional().describe("With path contexts: tokens at which no stored context ends."),
};

function schemaOf(title: string, shape: z.ZodRawShape): JsonSchema {
  return z.toJSONSchema(z.strictObject(shape).meta({ title }), {
    target: "draft-7",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
}

export const manifestSchema = (): JsonSchema => schemaOf("treemill dataset: manifest.json", manifestShape);
export const metadataSchema = (): JsonSchema => schemaOf("treemill dataset: a line of metadata.jsonl", metadataShape);
