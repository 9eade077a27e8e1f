import { existsSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf, UsageError } from "../core/errors.js";
import { METADATA_FILE } from "../dataset/metadata.js";
import { defineLineStorage, type LineStorage, type Storage } from "../dataset/storage.js";
import { storages } from "../dataset/storages/registry.js";
import type { Filter } from "./filters/filter.js";
import { filters } from "./filters/registry.js";
import type { Label } from "./labels/label.js";
import { labels } from "./labels/registry.js";
import type { Settings } from "./settings/types.js";

export type PluginStep = Label | Filter | Storage | LineStorage;

/** The steps that a config can name. */
export interface StepRegistry {
  readonly labels: readonly Label[];
  readonly filters: readonly Filter[];
  readonly storages: readonly Storage[];
}

export const builtInSteps: StepRegistry = { labels, filters, storages };

/** A plugin's steps are found first, so it keeps working if a later release adds a step of the same name. */
export async function addPlugin(registry: StepRegistry, plugin: string): Promise<StepRegistry> {
  const exported = Object.values(await importPlugin(plugin));
  // An export is a step, or a list or an object of steps.
  const members = exported.flatMap((value): unknown[] => (isStep(value) ? [value] : Object.values(value ?? {})));
  const steps = [...new Set(members)].filter(isStep);
  if (steps.length === 0) {
    throw new UsageError(
      `${plugin} exports no step. A step is an object whose kind is "filter", "label" or "storage".`,
    );
  }
  for (const step of steps) {
    const missing = findMissingPart(step);
    if (missing)
      throw new UsageError(`The ${step.kind} ${JSON.stringify(step.name ?? "")} of ${plugin} needs ${missing}.`);
  }
  const ownStorages = steps.flatMap((step) => (step.kind === "storage" ? asStorage(step) : []));
  return {
    labels: [...steps.filter((step) => step.kind === "label"), ...registry.labels],
    filters: [...steps.filter((step) => step.kind === "filter"), ...registry.filters],
    storages: [...ownStorages, ...registry.storages],
  };
}

const asStorage = (step: Storage | LineStorage): Storage => ("encoder" in step ? step : defineLineStorage(step));

/** The user's plugins, grammars and adapters. Editing one changes the dataset, though the settings stay the same. */
export function usersFiles({ plugins, parser }: Settings): string[] {
  return [...plugins, ...Object.values(parser).flat()].filter(
    (value): value is string => typeof value === "string" && existsSync(value) && statSync(value).isFile(),
  );
}

/** A file, or else a package, as seen from the working directory. */
async function importPlugin(plugin: string): Promise<Record<string, unknown>> {
  try {
    const url = existsSync(plugin)
      ? pathToFileURL(plugin).href
      : (await import("import-meta-resolve")).resolve(plugin, pathToFileURL("index.js").href);
    return (await import(url)) as Record<string, unknown>;
  } catch (error) {
    // Node gives no line for a syntax error in an imported module.
    const hint = error instanceof SyntaxError ? ` \`node ${plugin}\` shows the line.` : "";
    const cause = messageOf(error)
      .split("\n")[0]
      .replace(/^Cannot find package .* imported from .*index\.js$/, "there is no such file or package");
    throw new UsageError(`${plugin} cannot be loaded: ${cause}.${hint}`, { cause: error });
  }
}

function isStep(value: unknown): value is PluginStep {
  return ["label", "filter", "storage"].includes((value as { kind?: string } | null)?.kind ?? "");
}

// A storage's name and file become parts of a path.
const PLAIN_NAME = /^[^./\\][^/\\]*$/;

function findMissingPart(step: PluginStep): string | undefined {
  const members = step as unknown as Record<string, unknown>;
  const has = (method: string): boolean => typeof members[method] === "function";
  const isPlain = (key: string): boolean => typeof members[key] === "string" && PLAIN_NAME.test(members[key]);
  if (!isPlain("name")) return "a name, with no slash in it";
  if (step.options && !has("options")) return "its options as a function: (z) => ({ size: z.number() })";
  if (step.kind === "filter") return has("keep") ? undefined : "a function keep(sample, options)";
  if (step.kind === "label") {
    if (!["function", "file", "row"].includes(step.unit)) return 'a unit, "function", "file" or "row"';
    return has("label") ? undefined : "a function label(subject, options)";
  }
  if (members.file === METADATA_FILE) return `another file than ${METADATA_FILE}`;
  const isWhole = "encoder" in step ? has("encoder") && has("writer") : has("line") && isPlain("file");
  return isWhole ? undefined : "a file name and a function line(sample, options), or an encoder and a writer";
}
