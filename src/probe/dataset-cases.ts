// Only the storage `tokens` keeps a sample's code. For any other, it is cut out of the source again.
import { existsSync } from "node:fs";
import { TreemillError } from "../core/errors.js";
import type { Metadata } from "../dataset/metadata.js";
import { locatePart, openDataset, readMetadata } from "../dataset/open-dataset.js";
import type { Language } from "../languages/language.js";
import { labelText } from "../metrics/label-text.js";
import type { Config } from "../mine/settings/types.js";
import { Inputs } from "../inputs/inputs.js";
import { pathOf } from "../inputs/input.js";
import { readSource } from "../inputs/read-source.js";
import { chooseLanguage, filledHoldouts } from "../models/fitting-data.js";
import { languageNamed } from "../languages/registry.js";
import type { Range } from "../tree/positions.js";
import { chooseHoldout } from "../evaluate/holdout-samples.js";
import type { Case, CaseOptions } from "./cases.js";

const ADVICE = 'Mine it with the storage "tokens" too, or give a table.';

export function datasetCases(
  folder: string,
  wanted: Language | undefined,
  options: CaseOptions,
): { readonly isNamed: boolean; readonly cases: AsyncIterable<Case> } {
  const dataset = openDataset(folder);
  const { manifest } = dataset;
  const config = manifest.config as Config;
  const name = chooseLanguage(folder, manifest, wanted?.name ?? null, "--language NAME");
  const [language, holdout] = [
    languageNamed(name),
    chooseHoldout(folder, filledHoldouts(manifest, name), options.holdout),
  ];
  const storages = manifest.storages.map((storage) => storage.config.name);

  async function* stored(): AsyncGenerator<Case> {
    for await (const { code = "", label, writtenLabel, metadata } of dataset.samples({
      storage: "tokens",
      language: name,
      holdout,
    }))
      yield { id: metadata.id, text: code, language, reference: writtenLabel ?? labelText(label) };
  }

  async function* cutOut(): AsyncGenerator<Case> {
    if (config.label.name === "docstring")
      throw new TreemillError(`${folder} keeps no code without its docstrings. ${ADVICE}`);
    const given = config.input;
    const absent = given.map(pathOf).find((path) => !existsSync(path) && !path.includes("*"));
    if (absent !== undefined)
      throw new TreemillError(`${folder} keeps no code, and its source ${absent} is not here. ${ADVICE}`);
    const byPath = new Map<string, Metadata[]>();
    for await (const metadata of readMetadata(
      locatePart(folder, manifest, { storage: storages[0], language: name, holdout }),
    ))
      if (!byPath.get(metadata.path)?.push(metadata)) byPath.set(metadata.path, [metadata]);
    const reading = { ...config, languages: [language], maxFileBytes: config.limits.maxFileBytes, poolsHoldouts: true };
    const changed = (path: string): TreemillError =>
      new TreemillError(`${path} is no longer what ${folder} was mined from. ${ADVICE}`);
    for await (const source of (await Inputs.open(given, reading)).sources()) {
      const samples = byPath.get(source.path);
      if (!samples) continue;
      byPath.delete(source.path);
      const lines = readSource(source, config.encoding).text.split("\n");
      for (const { id, range, label, name: written = "" } of samples) {
        const text = within(lines, range);
        if (!text.includes(written)) throw changed(source.path);
        yield { id, text, language, reference: labelText(label) };
      }
    }
    for (const path of byPath.keys()) throw changed(path);
  }
  return { isNamed: config.label.name === "function name", cases: storages.includes("tokens") ? stored() : cutOut() };
}

function within(lines: readonly string[], { start, end }: Range): string {
  const own = lines.slice(start.l - 1, end.l);
  return own
    .map((line, at) => (at === own.length - 1 ? line.slice(0, end.c - 1) : line))
    .join("\n")
    .slice(start.c - 1);
}
