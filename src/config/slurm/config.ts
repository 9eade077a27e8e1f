import { messageOf } from "../../core/errors.js";
import type { OptionShape, OptionsOf } from "../../core/step.js";
import { OTHER_MEMORY_OPTIONS, type Resources, type SlurmSettings } from "../../runtime/slurm/resources.js";
import { isMapping, keyIn, valueIn, type Checker, type KeyPath } from "../checker.js";
import { slurmGpus, slurmMemory, slurmTime } from "./quantities.js";
import { checkSbatchOptions } from "./sbatch-options.js";
import {
  miningSlurmShape,
  resourcesAliases,
  resourcesShape,
  studySlurmShape,
  type MiningSlurm,
  type StudySlurm,
} from "./schema.js";

/** The keys of the other kind of config, and why they do not belong. */
const NOT_FOR_MINING = {
  gpus: "mining uses no GPU. Only a study takes this key",
  mining: 'only a study takes this key. Here, "merge" sets the merge job apart',
};
const NOT_FOR_STUDIES = {
  shards: "a study mines in one job, so that its parsers are timed alike",
  merge: 'a study merges nothing. Here, "mining" sets the jobs apart that do not train',
};

export function checkMiningSlurm(written: unknown, path: KeyPath, checker: Checker): MiningSlurm | undefined {
  if (written == null) return undefined;
  const section = checkSection(miningSlurmShape, refuse(NOT_FOR_MINING, written, path, checker), path, checker);
  return withoutAbsent({ ...section, merge: checkInner(written, "merge", path, checker) });
}

export function checkStudySlurm(written: unknown, path: KeyPath, checker: Checker): StudySlurm | undefined {
  if (written == null) return undefined;
  const section = checkSection(studySlurmShape, refuse(NOT_FOR_STUDIES, written, path, checker), path, checker);
  return withoutAbsent({
    ...section,
    gpus: convert(slurmGpus, section.gpus?.toString(), [...path, keyIn(written, "gpus") ?? "gpus"], checker),
    mining: checkInner(written, "mining", path, checker),
  });
}

/** Reports these keys, and returns the section without them. */
function refuse(reasons: Record<string, string>, written: unknown, path: KeyPath, checker: Checker): unknown {
  if (!isMapping(written)) return written;
  const rest = { ...written };
  for (const [key, reason] of Object.entries(reasons)) {
    const spelling = keyIn(written, key);
    if (spelling === undefined) continue;
    checker.report([...path, spelling], `${reason}.`);
    delete rest[spelling];
  }
  return rest;
}

function checkInner(outer: unknown, key: string, path: KeyPath, checker: Checker): Resources | undefined {
  const written = valueIn(outer, key);
  if (written == null) return undefined;
  return withoutAbsent(checkSection(resourcesShape, written, [...path, keyIn(outer, key) ?? key], checker));
}

function checkSection<Shape extends OptionShape>(
  shape: Shape,
  written: unknown,
  path: KeyPath,
  checker: Checker,
): Omit<OptionsOf<Shape>, "options"> & Omit<SlurmSettings, "gpus"> {
  const at = (...keys: string[]): KeyPath => [...path, keys.map((key) => keyIn(written, key)).find(Boolean) ?? keys[0]];
  const section = checker.section(shape, written, path, { aliases: resourcesAliases });
  const given = section as unknown as OptionsOf<typeof resourcesShape>;
  const options = checkSbatchOptions(given.options, at("options"), checker);
  const rival = OTHER_MEMORY_OPTIONS.find((name) => options?.[name]);
  if (rival && given.memory !== undefined)
    checker.report(at("memory", "mem"), `sbatch takes either this or the option ${rival}. Keep one.`);
  return {
    ...section,
    time: convert(slurmTime, given.time, at("time"), checker),
    memory: convert(slurmMemory, given.memory, at("memory", "mem"), checker),
    options,
  };
}

function convert(
  read: (text: string) => string | undefined,
  text: string | undefined,
  path: KeyPath,
  checker: Checker,
): string | undefined {
  try {
    return text === undefined ? undefined : read(text);
  } catch (error) {
    checker.report(path, messageOf(error));
    return undefined;
  }
}

/** Drops undefined values, which would hide those of another section that this one is merged over. */
function withoutAbsent<Section extends object>(section: Section): Section {
  return Object.fromEntries(Object.entries(section).filter(([, value]) => value !== undefined)) as Section;
}
