// Most storages do not keep a sample's code, so it is cut out of the dataset's source again.
import { existsSync } from "node:fs";
import { TreemillError } from "../core/errors.js";
import type { Manifest } from "../dataset/manifest.js";
import type { Metadata } from "../dataset/metadata.js";
import { readMetadata, type LocatedPart } from "../dataset/open-dataset.js";
import { pathOf } from "../inputs/input.js";
import { Inputs } from "../inputs/inputs.js";
import { readSource } from "../inputs/read-source.js";
import { SampleMiner } from "../mine/sample-miner.js";
import { resolveSettings } from "../mine/settings/resolve.js";
import type { Surroundings } from "../parsers/mentions/owners.js";
import type { Source } from "../inputs/source.js";
import type { Config } from "../mine/settings/types.js";
import { languageNamed } from "../languages/registry.js";
import type { Range } from "../tree/positions.js";

const ADVICE = 'Mine it with the storage "tokens" too, or give a table.';

export async function* codeFromSource(
  folder: string,
  manifest: Manifest,
  part: LocatedPart,
): AsyncGenerator<[Metadata, code: string, Surroundings?]> {
  const config = manifest.config as Config;
  const absent = config.input.map(pathOf).find((path) => !existsSync(path) && !path.includes("*"));
  if (absent !== undefined)
    throw new TreemillError(`${folder} keeps no code, and its source ${absent} is not here. ${ADVICE}`);
  const byPath = new Map<string, Metadata[]>();
  for await (const metadata of readMetadata(part))
    if (!byPath.get(metadata.path)?.push(metadata)) byPath.set(metadata.path, [metadata]);
  const changed = (path: string): TreemillError =>
    new TreemillError(`${path} is no longer what ${folder} was mined from. ${ADVICE}`);

  const languages = [languageNamed(part.language)];
  const reading = { ...config, languages, maxFileBytes: config.limits.maxFileBytes, poolsHoldouts: true };
  const { encoding, limits } = config;
  const everyFunction = {
    encoding,
    limits,
    leaveOut: [],
    parser: { onSyntaxError: "keep" },
    label: { constructors: true },
  };
  const miner = await SampleMiner.open(await resolveSettings(everyFunction), part.language, {});
  try {
    for await (const source of (await Inputs.open(config.input, reading)).sources()) {
      const samples = byPath.get(source.path);
      if (!samples) continue;
      byPath.delete(source.path);
      const lines = readSource(source, encoding).text.split("\n");
      const byId = samples[0].name === undefined ? undefined : await surroundingsIn(source, miner);
      for (const metadata of samples) {
        const code = within(lines, metadata.range);
        if (!code.includes(metadata.name ?? "")) throw changed(source.path);
        yield [metadata, code, byId ? byId.get(metadata.id) : { file: source.row ? "" : source.file }];
      }
    }
  } finally {
    await miner.close();
  }
  for (const path of byPath.keys()) throw changed(path);
}

/** A function's own text does not say what its class is, and the mask needs that. */
async function surroundingsIn(source: Source, miner: SampleMiner): Promise<Map<string, Surroundings>> {
  const samples = (await miner.mine(source, false)).flatMap((result) => ("sample" in result ? result.sample : []));
  return new Map(samples.map((sample) => [sample.id, sample.surroundings()]));
}

function within(lines: readonly string[], { start, end }: Range): string {
  const own = lines.slice(start.l - 1, end.l);
  return own
    .map((line, at) => (at === own.length - 1 ? line.slice(0, end.c - 1) : line))
    .join("\n")
    .slice(start.c - 1);
}
