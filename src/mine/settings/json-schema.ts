import { shapeSchema, stepSchema, type JsonSchema } from "../../config/json-schema.js";
import { wholeSlurmShape, miningSlurmShape } from "../../config/slurm/schema.js";
import { parserSteps } from "../parser-choice.js";
import { builtInSteps } from "../plugins.js";
import {
  columnsShape,
  deduplicateShape,
  limitsShape,
  parserShape,
  splitShape,
  tableShape,
  topLevelShape,
} from "./schema.js";

/** The JSON Schema of a mining config, for editors. It knows the standard spellings only. */
export function configSchema(): JsonSchema {
  const { labels, filters, storages } = builtInSteps;
  const { properties = {} } = shapeSchema(topLevelShape);
  const about = (key: keyof typeof topLevelShape): JsonSchema => ({ description: topLevelShape[key].description });
  const input: JsonSchema = { anyOf: [{ type: "string" }, shapeSchema(tableShape)] };
  const storage = { $ref: "#/definitions/storage" };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "treemill mining config",
    type: "object",
    properties: {
      inputDir: { type: "string", description: "The folder to mine." },
      ...properties,
      input: { ...about("input"), anyOf: [input, { type: "array", items: input, minItems: 1 }] },
      columns: { ...about("columns"), ...shapeSchema(columnsShape) },
      deduplicate: {
        ...about("deduplicate"),
        anyOf: [{ enum: ["exact", "near", true, false, null] }, shapeSchema(deduplicateShape)],
      },
      split: {
        ...about("split"),
        anyOf: [
          { enum: [...splitShape.by.unwrap().options, true, false, null] },
          { type: "string", pattern: "^[0-9.]+/[0-9.]+/[0-9.]+$" },
          { type: "array", items: { type: "number" }, minItems: 3, maxItems: 3 },
          shapeSchema(splitShape),
        ],
      },
      parser: { ...about("parser"), ...stepSchema(parserSteps, "tree_sitter", parserShape) },
      limits: { ...about("limits"), ...shapeSchema(limitsShape) },
      slurm: { ...about("slurm"), ...shapeSchema(wholeSlurmShape(miningSlurmShape, "merge")) },
    },
    additionalProperties: false,
    // Plugins bring steps that this schema cannot know.
    if: { not: { required: ["plugins"] } },
    then: {
      properties: {
        label: stepSchema(labels, "function name"),
        filters: { type: "array", items: stepSchema(filters) },
        storage: { anyOf: [storage, { type: "array", items: storage, minItems: 1 }] },
      },
    },
    definitions: { storage: stepSchema(storages, "code2seq") },
  };
}
