// Where new names come from.
import { TreemillError, UsageError } from "../core/errors.js";
import { findName } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { WordCounter } from "../core/word-counter.js";
import { NAME_MASK, type CommandModel } from "../models/command-model.js";
import { greatest } from "../models/heads/head.js";
import { dot } from "../models/retrieval/word2vec.js";
import type { CodeReader } from "../languages/code-reader.js";
import { languageNamed } from "../languages/registry.js";
import { applyEdits } from "../transform/apply-edits.js";
import type { Code, RenamingRules } from "../transform/code.js";
import { corpusNames, randomNames, type CorpusNames, type Namer } from "../transform/names.js";
import type { Rewrite } from "../transform/site.js";
import { isTable } from "../evaluate/data-kinds.js";
import type { DataOptions, Example } from "../evaluate/example.js";
import { openExamples } from "../evaluate/open-examples.js";
import type { Probe } from "./probe.js";

const nameSources = ["random", "corpus", "embedding", "mask"] as const;

export interface NameOptions {
  /** Where new names come from: `random`, `corpus`, `embedding` or `mask`. `attack` takes several. */
  readonly names?: string | readonly string[];
  /** The code whose names `corpus` and `embedding` draw on. By default the input. */
  readonly namesFrom?: string;
  /** It fills masks for `mask`. For `embedding`, it gives the vectors in place of the model under test. */
  readonly namesModel?: CommandModel;
}

interface NameSetting extends NameOptions, Pick<DataOptions, "language" | "columns"> {
  readonly reader: CodeReader;
  /** The input is that of an experiment on a model, or else these paths. */
  readonly probe?: Probe;
  readonly paths?: readonly string[];
}

const MOST_NAMES = 5000;
const MOST_EMBEDDED = 1000;
const MOST_OFFERED = 60;

/** By default the one that the options suggest. It refuses an option that none of them would use. */
export function chooseNameSources({ names, namesModel, namesFrom }: NameOptions): string[] {
  const usual = namesModel ? "mask" : namesFrom === undefined ? "random" : "corpus";
  const sources = [names ?? usual].flat().map((name) => {
    const source = findName(name, nameSources);
    if (!source) throw new UsageError(`There are no names "${name}". ${suggest(name, nameSources)}`);
    return source;
  });
  if (namesFrom !== undefined && !sources.includes("corpus") && !sources.includes("embedding"))
    throw new UsageError("--names-from goes with --names corpus or embedding.");
  if (namesModel && !sources.includes("mask") && !sources.includes("embedding"))
    throw new UsageError("--names-command goes with --names mask or embedding.");
  return sources;
}

export async function openNamer(source: string, setting: NameSetting): Promise<Namer> {
  const { namesModel } = setting;
  if (source === "random") return randomNames;
  if (source === "corpus") return corpusNames(await namesIn(setting));
  if (source === "embedding") return nearNames((await namesIn(setting)).variables.slice(0, MOST_EMBEDDED), setting);
  if (!namesModel) throw new UsageError("Names by mask need a model that fills masks. Give --names-command.");
  return async (code, { rewrite }) => {
    // A placeholder that is one word is not spaced out as the mask's signs would be.
    const edits = (rewrite as Rewrite)({ newName: "$mask$", own: String, shared: String });
    const masked = applyEdits(code, edits).replaceAll("$mask$", NAME_MASK);
    const [{ candidates }] = await namesModel.fill([masked], MOST_OFFERED);
    return candidates.map(({ prediction }) => prediction.trim());
  };
}

/** The commonest first. */
async function namesIn(setting: NameSetting): Promise<CorpusNames> {
  const { reader, namesFrom, language, columns, probe, paths = [] } = setting;
  const [variables, functions] = [new WordCounter(MOST_NAMES), new WordCounter(MOST_NAMES)];
  async function* corpus(): AsyncGenerator<Pick<Example, "text" | "language">> {
    if (probe && namesFrom === undefined) return yield* probe.examples;
    for (const path of namesFrom === undefined ? paths : [namesFrom]) {
      const own = namesFrom === undefined && isTable(path) ? columns : undefined;
      const examples = await openExamples({}, [path], { language, columns: own, withText: true });
      try {
        yield* examples.read();
      } finally {
        await examples.close();
      }
    }
  }
  for await (const { text = "", language: own } of corpus()) {
    const code = languageNamed(own).scopes && (await reader.tryRead(text, languageNamed(own)));
    if (!code) continue;
    for (const variable of code.variables.all)
      if (variable.kind === "local" || variable.kind === "parameter") variables.add(code.nameOf(variable).text);
    for (const { name, isConstructor } of code.functions) if (!isConstructor) functions.add(name);
  }
  const names = { variables: [...variables.commonest().keys()], functions: [...functions.commonest().keys()] };
  if (names.variables.length > 0) return names;
  throw new TreemillError(`There is no variable in ${namesFrom ?? "the input"} whose name could be drawn.`);
}

/** By the cosine of the vectors of a function that only returns the name. */
function nearNames(names: readonly string[], { namesModel, probe }: NameSetting): Namer {
  if (!namesModel && !probe)
    throw new UsageError("Names by embedding need a model that gives vectors. Give --names-command.");
  const vectorsOf = async (
    some: readonly string[],
    { language, rules }: Code,
  ): Promise<(Float32Array | undefined)[]> => {
    const texts = some.map((name) => (rules.renaming as RenamingRules).functionReturning(name));
    return namesModel?.embed(texts) ?? (probe as Probe).embed(texts.map((text) => ({ text, language: language.name })));
  };
  let known: (Float32Array | undefined)[] | undefined;
  return async (code, { node }) => {
    known ??= await vectorsOf(names, code);
    const [own] = await vectorsOf([node.text], code);
    const nearness = Float32Array.from(known, (other) =>
      own && other ? dot(own, other, 0) / Math.sqrt(dot(other, other, 0) || 1) : -Infinity,
    );
    return greatest(nearness, MOST_OFFERED).map((at) => names[at]);
  };
}
