import { z } from "zod";
import { entryShape, studyShape } from "../src/study/study-schema.js";
import { shapeSchema } from "../src/config/json-schema.js";
import {
  deduplicateShape,
  limitsShape,
  parserShape,
  splitShape,
  tableShape,
  topLevelAliases,
  topLevelShape,
} from "../src/mine/settings/schema.js";
import { parserSteps } from "../src/mine/parser-choice.js";
import { builtInSteps } from "../src/mine/plugins.js";
import { miningSlurmShape, resourcesAliases, studySlurmShape } from "../src/config/slurm/schema.js";
import { trainingAliases, trainingShape } from "../src/models/config.js";
import { modelKinds } from "../src/models/registry.js";

function valuesOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(valuesOf).join(" or ");
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.type === "array") return `list of ${valuesOf(schema.items)}`;
  if (schema.type === "integer") return `integer from ${schema.minimum}`;
  if (schema.propertyNames && schema.additionalProperties.type === "number") return "labels with weights";
  if (schema.type === "object") return "a [syntax table](../guides/own-parsers.md#syntax-tables)";
  return [schema.type ?? "see below"].flat().join(" or ");
}

function table(shape, aliases = {}) {
  const { properties, required = [] } = shapeSchema(shape);
  const rows = Object.entries(properties).map(([key, schema]) => {
    const spellings = [key, ...Object.keys(aliases).filter((alias) => aliases[alias] === key)].map(
      (name) => `\`${name}\``,
    );
    const isRequired = required.includes(key) && (schema.type || schema.anyOf);
    const fallback =
      "default" in schema
        ? `\`${JSON.stringify(schema.default).replaceAll('"', "") || '""'}\``
        : isRequired
          ? "required"
          : "";
    return `| ${spellings.join(", ")} | ${valuesOf(schema)} | ${fallback} | ${schema.description} |`;
  });
  return ["| Key | Values | Default | Meaning |", "| --- | --- | --- | --- |", ...rows].join("\n");
}

const sections = (steps) =>
  steps.flatMap(({ name, description, options, aliases }) => [
    `### \`${name}\``,
    description,
    ...(options ? [table(options(z), aliases)] : []),
  ]);

const defaultsLine = (title, defaults) =>
  `${title}: ${Object.entries(defaults)
    .map(([key, value]) => `\`${key}\` ${value}`)
    .join(", ")}.`;

/** docs/reference/config.md, from the steps' own definitions. */
export function referencePage() {
  const page = [
    "# Config reference",
    "<!-- Made by `npm run generate` from the definitions in src/. -->",
    "This page lists every key of a mining, training or study config. [Mining](../guides/mining.md) says how they work together. Bounds are inclusive, and null means no limit.",
    ...["## Top level", table(topLevelShape, topLevelAliases)],
    ...[
      "## Tables",
      "These are the keys of a table under `input`. The top-level key `columns` takes the six that name a column.",
      table(tableShape),
    ],
    ...["## Split", "Shares that you leave out divide the remainder in the proportion 8:1:1.", table(splitShape)],
    ...["## Deduplicate", table(deduplicateShape)],
    ...["## Limits", table(limitsShape)],
    ...[
      "## Slurm",
      "See [Slurm](../guides/slurm.md).",
      table({ ...miningSlurmShape, ...studySlurmShape }, resourcesAliases),
    ],
    ...["## Parsers", "Every parser takes these keys beside its `name`.", table(parserShape), ...sections(parserSteps)],
    ...["## Labels", ...sections(builtInSteps.labels)],
    ...["## Filters", ...sections(builtInSteps.filters)],
    ...["## Storages", ...sections(builtInSteps.storages)],
    ...[
      "## Training",
      "Every model takes these keys beside `model`. See [Training](../guides/training.md).",
      table(trainingShape, trainingAliases),
    ],
    ...modelKinds.flatMap((model) => [
      ...sections([model]),
      ...(model.defaults ? [defaultsLine("This model replaces these defaults", model.defaults)] : []),
      defaultsLine("With `size: small`", model.small),
    ]),
    ...[
      "## Studies",
      "A study has these keys beside a mining config's. See [Comparing parsers](../guides/studies.md).",
      table(studyShape),
    ],
    ...["Each of its parsers and models also takes:", table(entryShape)],
  ].join("\n\n");
  // A description links from the package's root, where the JSON Schemas lie.
  return `${page.replaceAll("](docs/", "](../")}\n`;
}
