// Step definitions as JSON Schema, with which editors complete and check a config.
import { z } from "zod";
import type { OptionShape, Step } from "../core/step.js";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function shapeSchema(shape: OptionShape, aliases: Step["aliases"] = {}): JsonSchema {
  const withAliases = { ...shape };
  for (const [alias, key] of Object.entries(aliases)) withAliases[alias] = shape[key];
  const schema = z.toJSONSchema(z.strictObject(withAliases), {
    io: "input",
    target: "draft-7",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  delete schema.$schema;
  return schema;
}

export function stepSchema(steps: readonly Step[], defaultName?: string, shared: OptionShape = {}): JsonSchema {
  const mappings = steps.map(({ name, otherNames = [], description, options, aliases }) => {
    const nameSchema = name === defaultName ? z.literal(name).optional() : z.literal([name, ...otherNames]);
    return { description, ...shapeSchema({ name: nameSchema, ...shared, ...options?.(z) }, aliases) };
  });
  const names = steps.flatMap(({ name, otherNames = [] }) => [name, ...otherNames]);
  return { anyOf: [{ enum: [...new Set(names)] }, ...mappings] };
}
