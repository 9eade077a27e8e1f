// Samples as text, for experiments that change code or hand it to another program.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SkipError, TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { MANIFEST_FILE } from "../dataset/manifest.js";
import type { Skipped } from "../dataset/metadata.js";
import type { Language } from "../languages/language.js";
import { languageNamed, languages } from "../languages/registry.js";
import { readSource } from "../inputs/read-source.js";
import type { Model } from "../models/model.js";
import { SavedModel } from "../models/saved/saved-model.js";
import type { PairColumns } from "../inputs/input.js";
import { hasReferences, readPairs, readSide, type PairOptions } from "../inputs/pairs/pair-files.js";
import { lineUp } from "../inputs/pairs/texts.js";
import { splitFunctions } from "../parsers/splitter.js";
import type { CodeReader } from "../languages/code-reader.js";
import { LineIndex } from "../tree/positions.js";
import { pairOptionsOf } from "../evaluate/text-samples.js";
import { datasetCases } from "./dataset-cases.js";
import { isTable, openSources } from "./open-sources.js";

export interface Case {
  readonly id: string;
  readonly text: string;
  readonly language: Language;
  readonly reference?: string;
}

export interface Cases {
  readonly cases: readonly Case[];
  /** The label is the function's name, which a model must not see. */
  readonly isNamed: boolean;
}

export interface CaseOptions {
  /** Of snippets. By default that of the model's dataset, or else Java. */
  readonly language?: string;
  /** The answers, where the data is a file of inputs. */
  readonly references?: string;
  readonly columns?: PairColumns;
  /** Of a dataset. */
  readonly holdout?: string;
  /** For a model command: `function name` makes that the reference, and masks it. */
  readonly label?: string;
  /** Takes only the first so many samples. */
  readonly limit?: number;
  /** Called with what cannot be read or parsed. */
  readonly onSkipped?: (skipped: Skipped) => void;
}

export const FUNCTION_NAME = "function name";

/** Without a model, source gives its functions. */
export async function readCases(
  model: Model | undefined,
  paths: readonly string[],
  reader: CodeReader,
  options: CaseOptions,
): Promise<Cases> {
  const { label, limit = Infinity } = options;
  if (label !== undefined && !findName(label, [FUNCTION_NAME]))
    throw new UsageError(
      `--label takes only "${FUNCTION_NAME}". Any other comes from a dataset, a table or --references.`,
    );
  if (options.references !== undefined && (paths.length > 1 || !isTable(paths[0])))
    throw new UsageError("--references goes with one table, or one file of inputs.");
  const saved = model instanceof SavedModel ? model : undefined;
  const mined = saved?.card.unit !== "pair" && !saved?.card.config.reverse ? saved?.card : undefined;
  const named = options.language ?? mined?.language;
  const language = named === undefined ? undefined : languageNamed(named);
  let isNamed = label !== undefined || mined?.mining.label.name === FUNCTION_NAME;
  const cases: Case[] = [];
  for (const path of paths) {
    let found: AsyncIterable<Case>;
    if (existsSync(join(path, MANIFEST_FILE))) {
      const dataset = datasetCases(path, language, options);
      isNamed ||= dataset.isNamed;
      found = dataset.cases;
    } else if (isTable(path)) {
      const pairOptions = { ...(saved && pairOptionsOf(saved)), columns: options.columns };
      found = rowCases(path, language ?? languageNamed("java"), reader, { ...options, ...pairOptions }, isNamed);
    } else {
      found = sourceCases(path, language, reader, options, { isNamed, isWhole: mined?.unit === "file" });
    }
    for await (const own of found) if (cases.length >= limit || cases.push(own) >= limit) break;
  }
  if (cases.length === 0)
    throw new TreemillError(`There is no function or row in ${paths.join(", ")} that can be read.`);
  return { cases, isNamed };
}

async function* rowCases(
  path: string,
  language: Language,
  reader: CodeReader,
  options: CaseOptions & PairOptions,
  isNamed: boolean,
): AsyncGenerator<Case> {
  const { columns = {} } = options;
  const hasColumn = (!isNamed || columns.reference !== undefined) && (await hasReferences(path, options));
  if (options.references !== undefined || hasColumn) {
    const { inputs, references, ids } = await readPairs(path, options.references, options);
    for (const [at, text] of inputs.entries())
      yield { id: ids?.[at] ?? String(at + 1), text, language, reference: references[at] };
    return;
  }
  const side = await readSide(path, "input", options);
  for (const [at, text] of lineUp(side, [])[0].entries()) {
    const reference = isNamed ? ((await reader.tryRead(text, language))?.functions[0]?.name ?? "") : undefined;
    yield { id: side.ids?.[at] ?? String(at + 1), text, language, reference };
  }
}

async function* sourceCases(
  path: string,
  wanted: Language | undefined,
  reader: CodeReader,
  { onSkipped }: CaseOptions,
  { isNamed, isWhole }: { readonly isNamed: boolean; readonly isWhole: boolean },
): AsyncGenerator<Case> {
  const inputs = await openSources([path], wanted ? [wanted] : languages);
  for (const skipped of inputs.leftovers.skipped) onSkipped?.(skipped);
  for await (const source of inputs.sources()) {
    const language = languageNamed(source.language);
    try {
      const { text } = readSource(source, "utf-8");
      const { tree, syntax, problems } = await reader.readPartly(text, language);
      const found = isWhole ? [] : splitFunctions(tree, syntax);
      const lines = new LineIndex(text);
      const isAlone = isWhole || (found.length === 0 && inputs.named[0].kind === "file");
      if (isAlone) yield { id: source.path, text, language };
      if (problems.length > 0)
        onSkipped?.({ path: source.path, reason: "partly parsed", message: problems[0].description });
      for (const { node, nameNode, name, body, isConstructor } of found) {
        if (!body || (isNamed && isConstructor)) continue;
        const { l, c } = lines.position(tree.start[nameNode.index]);
        yield { id: `${source.path}:${l}:${c}`, text: node.text, language, reference: isNamed ? name : undefined };
      }
    } catch (error) {
      if (!(error instanceof SkipError)) throw error;
      onSkipped?.({ path: source.path, reason: error.reason, message: error.message });
    }
  }
}

export function needReferences({ cases }: Cases, data: string): void {
  if (cases.some(({ reference }) => reference === undefined))
    throw new UsageError(
      `${data} has no answers. Name their file with --references, or their column with --column reference=NAME.`,
    );
}
