// Examples from one holdout of a mined dataset.
import { findNamed } from "../core/names.js";
import { indexLines } from "../dataset/line-file.js";
import type { Manifest } from "../dataset/manifest.js";
import type { MetadataLine } from "../dataset/metadata.js";
import { locatePart, openDataset, readMetadata, type LocatedPart } from "../dataset/open-dataset.js";
import type { DecodedSample } from "../dataset/storage.js";
import { codeStorages, storages } from "../dataset/storages/registry.js";
import { labelText } from "../metrics/label-text.js";
import type { Settings } from "../mine/settings/types.js";
import { chooseHoldout, chooseStorage, filledHoldouts } from "../models/fitting-data.js";
import { miningMismatch } from "../models/saved/mining-match.js";
import { openSamples } from "../models/training/sample-file.js";
import { codeFromSource } from "./dataset-code.js";
import type { DataRequest, Example, ExampleStream } from "./example.js";
import { groupOfStored } from "./groups.js";

export function datasetExamples(folder: string, manifest: Manifest, request: DataRequest): ExampleStream {
  const { model, spelling, onWarning } = request;
  const { samples: trained, text: { reverse = false } = {} } = model.reads ?? {};
  const language = request.language as string;
  const holdout = chooseHoldout(folder, filledHoldouts(manifest, language), request.holdout);
  const count = manifest.holdouts[language][holdout];
  const present = manifest.storages.map(({ config }) => config.name);
  const partOf = (storage: string): LocatedPart => locatePart(folder, manifest, { storage, language, holdout });
  const groupOf = groupOfStored(folder, manifest, request.by);
  const withCode = codeStorages(manifest.formatVersion);

  function exampleOf(metadata: MetadataLine): Example {
    const { id, path, range, name, fingerprint, label } = metadata;
    return { id, path, range, name, fingerprint, language, reference: label, group: groupOf(metadata) };
  }

  async function* stored(part: LocatedPart): AsyncGenerator<[Example, DecodedSample]> {
    if (!findNamed(part.storage.name, storages)?.lines) {
      for await (const sample of openDataset(folder).samples({ ...part, storage: part.storage.name }))
        yield [exampleOf(sample.metadata), sample];
      return;
    }
    const lines = await indexLines(manifest, part);
    if (lines.sha256 === model.training?.checksum && !model.training.hasFingerprint && request.answers)
      onWarning?.(`The model was trained on samples of "${holdout}", so the scores flatter it.`);
    const reader = await openSamples(lines);
    try {
      let line = 0;
      for await (const metadata of readMetadata(part)) {
        const sample = reader.sample(line++);
        yield [{ ...exampleOf(metadata), reference: sample.label }, sample];
      }
    } finally {
      reader.close?.();
    }
  }

  async function* asStored(part: LocatedPart): AsyncGenerator<Example> {
    for await (const [example, input] of stored(part)) yield { ...example, input };
  }

  /** A storage's code already hides the label. */
  async function* asStoredCode(part: LocatedPart): AsyncGenerator<Example> {
    for await (const [example, { code = "", label, writtenLabel }] of stored(part)) {
      const text = reverse ? (writtenLabel ?? labelText(label)) : code;
      const input = trained ? await request.inputFor(text, language) : { input: text };
      yield {
        ...example,
        text,
        ...input,
        fingerprint: example.fingerprint,
        reference: reverse ? spelling.labelOf(code) : label,
      };
    }
  }

  async function* asSourceCode(part: LocatedPart): AsyncGenerator<Example> {
    for await (const [metadata, text, surroundings] of codeFromSource(folder, manifest, part)) {
      const example = exampleOf(metadata);
      const input = await request.inputFor(text, language, { surroundings });
      yield { ...example, text, surroundings, ...input, fingerprint: example.fingerprint };
    }
  }

  if (trained && !request.withText) {
    const part = partOf(chooseStorage(folder, manifest, "The model", trained.readsCode ? withCode : trained.storages));
    // No option of a storage changes the code.
    const storage = trained.readsCode ? trained.mining.storage : part.storage;
    const mining = { ...(manifest.config as Settings), storage };
    const { parsers, mining: miningRevision } = manifest.versions;
    const mismatch = miningMismatch(
      trained,
      { mining, parserVersion: parsers[language].version, miningRevision },
      folder,
    );
    if (mismatch) onWarning?.(mismatch);
    return { holdout, count, examples: asStored(part) };
  }
  if (!reverse && !present.some((name) => withCode.includes(name)))
    return { holdout, count, examples: asSourceCode(partOf(present[0])) };
  return {
    holdout,
    count,
    examples: asStoredCode(partOf(chooseStorage(folder, manifest, "The model", withCode))),
  };
}
