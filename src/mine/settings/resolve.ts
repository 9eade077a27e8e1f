import { Checker, isMapping, itemsOf, keyIn, valueIn, type KeyPath, type Locate } from "../../config/checker.js";
import { checkMiningSlurm } from "../../config/slurm/config.js";
import { expandHome } from "../../config/values.js";
import { messageOf } from "../../core/errors.js";
import { findNamed, looseName } from "../../core/names.js";
import type { OptionShape, StepConfig } from "../../core/step.js";
import { pathOf } from "../../inputs/input.js";
import { expandInput } from "../../inputs/named-inputs.js";
import { parsers } from "../../languages/parsers.js";
import { findLanguage } from "../../languages/registry.js";
import type { SyntaxTable } from "../../parsers/syntax-table.js";
import type { Label } from "../labels/label.js";
import { addPlugin, builtInSteps, type StepRegistry } from "../plugins.js";
import { refuseInlineSteps } from "./inline-steps.js";
import { inputsHaveLabels } from "./label-column.js";
import { columnsShape, limitsShape, topLevelAliases, topLevelShape } from "./schema.js";
import { checkParser, checkDeduplication, checkInputs, checkSplit } from "./sections.js";
import type { Config, ParserSettings, Settings } from "./types.js";

const ASTMINER_DEFAULTS = {
  top: { normalization: "astminer", leaveOut: [] },
  parser: { punctuation: "keep" },
  label: { mask: "declaration", hideNames: false },
};

// Maps each resolved config to what the user wrote. Checking one again would apply a plugin's zod transforms twice.
const resolved = new WeakMap<object, unknown>();

/** What another process must read to arrive at this config. */
export function asWritten(config: Config): unknown {
  return resolved.get(config) ?? config;
}

const nowhere: Locate = () => undefined;

/** Checks a config and fills in its defaults. Throws a UsageError that lists every problem. */
export async function resolveConfig(written: unknown, locate: Locate = nowhere): Promise<Config> {
  if (isMapping(written) && resolved.has(written) && written.input && written.outputDir)
    return written as unknown as Config;
  const checker = new Checker(locate);
  const listKey = keyIn(written, "parsers");
  if (listKey) {
    const problem = 'a list of parsers makes a study, which `treemill compare` runs. To mine, name one as "parser".';
    checker.report([listKey], problem);
    checker.throwIfWrong();
  }
  const { input, outputDir, ...settings } = await checkSettings(written, checker);
  checker.throwIfWrong();
  checkPlaces(written, { input, outputDir }, checker, "the dataset");
  checker.throwIfWrong();
  const config = { input, outputDir, ...settings } as Config;
  resolved.set(config, written);
  return config;
}

/** Like `resolveConfig`, but needs no input and no output folder. */
export async function resolveSettings(written: unknown, locate: Locate = nowhere): Promise<Settings> {
  if (isMapping(written) && resolved.has(written)) return written as unknown as Settings;
  const checker = new Checker(locate);
  const settings = await checkSettings(written, checker);
  checker.throwIfWrong();
  resolved.set(settings, written);
  return settings;
}

/** Reports a missing input or output folder. `content` says what the folder is for, as in "the dataset". */
export function checkPlaces(
  written: unknown,
  { input, outputDir }: Partial<Config>,
  checker: Checker,
  content: string,
): void {
  if (!input) checker.report([], '"inputDir" is required: the folder to mine.');
  if (!outputDir) checker.report([], `"outputDir" (-o on the command line) is required: the folder for ${content}.`);
  const inputKey = keyIn(written, "inputDir") ?? keyIn(written, "input") ?? "input";
  input?.forEach((item, at) => {
    const problem = `${pathOf(item)} does not exist. Paths are relative to the working directory.`;
    if (expandInput(item).length === 0) checker.report(input.length > 1 ? [inputKey, at] : [inputKey], problem);
  });
}

/** Keys that the caller checks itself, such as a study's. They are offered as corrections of a misspelled key. */
export interface OtherKeys {
  readonly top?: OptionShape;
  readonly parser?: OptionShape;
}

/** The values are valid only if `checker.throwIfWrong` then passes. */
export async function checkSettings(
  written: unknown,
  checker: Checker,
  others: OtherKeys = {},
): Promise<Settings & Partial<Config>> {
  refuseInlineSteps(written, checker);
  const at = (key: string): KeyPath => [keyIn(written, key) ?? key];
  const presetName = valueIn(written, "preset");
  const preset = typeof presetName === "string" && looseName(presetName) === "astminer" ? ASTMINER_DEFAULTS : undefined;
  const topRules = { aliases: topLevelAliases, defaults: preset?.top };
  const top = checker.section({ ...others.top, ...topLevelShape }, written, [], topRules);

  const plugins = (top.plugins ?? []).map(expandHome);
  let registry = builtInSteps;
  for (const [position, plugin] of plugins.entries()) {
    try {
      registry = await addPlugin(registry, plugin);
    } catch (error) {
      checker.report([...at("plugins"), position], messageOf(error));
      // Its steps would all be reported as unknown.
      checker.throwIfWrong();
    }
  }

  const input = checkInputs(top.input, keyIn(written, "inputDir") ? at("inputDir") : at("input"), checker);
  const columns = checker.section(columnsShape, top.columns, at("columns"));
  const parserRules = { preset: top.preset, defaults: preset?.parser, otherKeys: others.parser };
  const parser = checkParser(top.parser, at("parser"), checker, parserRules);
  const namesLabel =
    [columns, ...(input ?? [])].some((table) => typeof table === "object" && table.label) ||
    ((isMapping(top.label) ? valueIn(top.label, "name") : top.label) == null &&
      (await inputsHaveLabels(input ?? [], { columns, encoding: top.encoding }, checker)));
  const label = checker.step(registry.labels, top.label, at("label"), {
    kind: "label",
    defaultName: namesLabel ? "column" : "function name",
    defaults: masksByDefault(top.label, namesLabel) ? preset?.label : undefined,
  });
  if (parser && label?.step.unit === "function" && lacksFunctionTable(parser)) {
    const problem = `the label "${label.step.name}" needs a "table" that says which node types are functions.`;
    checker.report(at("parser"), problem);
  }
  const maxParseSeconds = parser && findNamed(parser.name, parsers)?.parseSeconds;
  const defaultFilters = label?.step.unit === "function" && !preset ? ["no blank functions"] : [];
  return {
    ...top,
    input,
    columns,
    carry: top.carry?.length ? [...new Set(top.carry)] : undefined,
    outputDir: top.outputDir && expandHome(top.outputDir),
    plugins,
    parser: parser as ParserSettings,
    label: label?.config as StepConfig,
    filters: checkFilters(top.filters ?? defaultFilters, at("filters"), label?.step, registry, checker),
    storage: checkStorages(top.storage, at("storage"), registry, checker),
    deduplicate: checkDeduplication(top.deduplicate, at("deduplicate"), checker),
    split: checkSplit(top.split, at("split"), checker),
    slurm: checkMiningSlurm(top.slurm, at("slurm"), checker),
    limits: checker.section(limitsShape, top.limits, at("limits"), { defaults: { maxParseSeconds } }),
  };
}

/** A user's own parser needs a table, unless it is a fork of a tree-sitter grammar that treemill knows. */
function lacksFunctionTable(parser: ParserSettings): boolean {
  const definition = findNamed(parser.name, parsers);
  const ownLanguage = definition?.ownLanguage?.(parser);
  if (parser.name === "tree_sitter" && findLanguage(ownLanguage?.name ?? "")) return false;
  const table = parser.table as SyntaxTable | null | undefined;
  if (table === undefined || !(definition?.isUsersOwn || ownLanguage)) return false;
  return Object.keys(table?.functions ?? {}).length === 0;
}

/** The preset's `mask` applies to labels that hide the function's name, and not to `docstring` or `column`. */
function masksByDefault(label: unknown, namesLabel: boolean): boolean {
  const name = valueIn(label, "name") ?? label;
  return typeof name === "string" ? !findNamed(name, builtInSteps.labels)?.canBeAbsent : !namesLabel;
}

function checkFilters(
  value: unknown,
  path: KeyPath,
  label: Label | undefined,
  registry: StepRegistry,
  checker: Checker,
): StepConfig[] {
  return itemsOf(value, path).flatMap(([item, itemPath]) => {
    const filter = checker.step(registry.filters, item, itemPath, { kind: "filter" });
    if (filter?.step.needsFunction && label?.unit === "file") {
      const conflict = `the label "${label.name}" makes a sample of each file`;
      checker.report(itemPath, `"${filter.step.name}" is a filter of functions, but ${conflict}.`);
    }
    return filter?.config ?? [];
  });
}

function checkStorages(value: unknown, path: KeyPath, registry: StepRegistry, checker: Checker): Settings["storage"] {
  const isList = Array.isArray(value);
  if (isList && value.length === 0) checker.report(path, "the list is empty, so nothing would be written.");
  const configs: StepConfig[] = [];
  for (const [item, itemPath] of itemsOf(value, path)) {
    const rules = { kind: "storage", defaultName: isList ? undefined : "code2seq" };
    const config = checker.step(registry.storages, item, itemPath, rules)?.config;
    if (configs.some(({ name }) => name === config?.name)) {
      checker.report(itemPath, `"${config?.name}" is in the list twice, and both would need the same folder.`);
    }
    if (config) configs.push(config);
  }
  return isList ? configs : configs[0];
}
