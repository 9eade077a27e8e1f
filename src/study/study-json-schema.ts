import { z } from "zod";
import { shapeSchema, stepSchema, type JsonSchema } from "../config/json-schema.js";
import { configSchema } from "../mine/settings/json-schema.js";
import { parserShape, topLevelShape } from "../mine/settings/schema.js";
import { wholeSlurmShape, studySlurmShape } from "../config/slurm/schema.js";
import { trainingAliases, trainingShape } from "../models/config.js";
import { modelKinds } from "../models/registry.js";
import { parsers } from "../languages/parsers.js";
import { entryShape, studyShape } from "./study-schema.js";
import { OWN_SETTINGS } from "./study.js";

/** The JSON Schema of a study, for editors. */
export function studySchema(): JsonSchema {
  const mining = configSchema();
  const ownSettings = Object.fromEntries(OWN_SETTINGS.map((key) => [key, topLevelShape[key].optional()]));
  const listOf = (key: "parsers" | "models", items: JsonSchema): JsonSchema => ({
    description: studyShape[key].description,
    type: "array",
    items,
  });
  const models = modelKinds
    .filter(({ argument }) => !argument)
    .map((model) => ({ ...model, aliases: trainingAliases }));
  const seedless = z.object(trainingShape).omit({ seed: true }).shape;
  return {
    ...mining,
    title: "treemill study",
    required: ["parsers"],
    properties: {
      ...mining.properties,
      ...shapeSchema(studyShape).properties,
      slurm: { description: studyShape.slurm.description, ...shapeSchema(wholeSlurmShape(studySlurmShape, "mining")) },
      parser: {
        description: "The options that all parsers share.",
        ...shapeSchema(parserShape),
        additionalProperties: true,
      },
      parsers: listOf("parsers", stepSchema(parsers, undefined, { ...entryShape, ...parserShape, ...ownSettings })),
      models: listOf("models", stepSchema(models, undefined, { ...entryShape, ...seedless })),
    },
  };
}
