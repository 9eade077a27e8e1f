import { rmSync, statSync } from "node:fs";
import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Settings } from "../mine/settings/types.js";
import { readJson } from "../runtime/output/whole-file.js";
import type { StudyContext } from "./events.js";
import type { MiningResult, SpoolPaths } from "./mining-task.js";
import { runTask } from "./run-task.js";
import { RECORDS, stepFile, writeRecord } from "./study-files.js";
import type { Study, StudyEntry } from "./study.js";

export interface PlannedParser extends StudyEntry<Settings> {
  /** A digest of all that its trees depend on. */
  readonly key: string;
}

export interface MinedParser extends PlannedParser, MiningResult {
  readonly spools: SpoolPaths;
}

interface MiningRecord {
  readonly key: string;
  readonly spoolBytes: string;
  readonly result: MiningResult;
}

function spoolsOf({ name }: PlannedParser, study: Study): SpoolPaths {
  return { batches: stepFile(study, name, "batches.bin"), indexes: stepFile(study, name, "indexes.bin") };
}

function sizesOf({ batches, indexes }: SpoolPaths): string {
  return [batches, indexes].map((file) => statSync(file, { throwIfNoEntry: false })?.size).join(" ");
}

/** Removes the records of a parser's mining and dataset. Its models are kept or not by their data. */
export function forgetMining(study: Study, parser: string): void {
  for (const record of Object.values(RECORDS)) rmSync(stepFile(study, parser, record), { force: true });
}

export function isAskedToRemine(parser: string, { force, remine = [] }: StudyContext): boolean {
  return Boolean(force) || remine.includes(parser);
}

export function keptMining(parser: PlannedParser, study: Study): MiningResult | undefined {
  const record = readJson<MiningRecord>(stepFile(study, parser.name, RECORDS.mining));
  const holds = record?.key === parser.key && record.spoolBytes === sizesOf(spoolsOf(parser, study));
  return holds && record.result.samples > 0 ? record.result : undefined;
}

export async function mineWith(parser: PlannedParser, context: StudyContext): Promise<MinedParser> {
  const { study, input, onStep, signal } = context;
  const step = { step: "mine", parser: parser.name } as const;
  const spools = spoolsOf(parser, study);
  const kept = keptMining(parser, study);
  if (kept) {
    onStep?.({ ...step, state: "kept" });
    if (kept.failedFiles > 0) {
      context.onNotice?.(
        `${parser.name} had failed or run out of time on ${plural(kept.failedFiles, "file")}. If the cause has passed, add --remine ${JSON.stringify(parser.name)}.`,
      );
    }
    return { ...parser, ...kept, spools };
  }

  onStep?.({ ...step, state: "started" });
  forgetMining(study, parser.name);
  const result = await runTask(
    { kind: "mine", settings: parser.config, spec: input.spec, batchCount: input.batches.length, spools },
    { signal, onProgress: (share, detail) => onStep?.({ ...step, state: "running", share, detail }) },
  ).catch((cause: unknown) => {
    if (!(cause instanceof TreemillError)) throw cause;
    throw new TreemillError(`Mining with "${parser.name}" failed. ${cause.message}`, { cause });
  });
  input.checkUnchanged();
  const record: MiningRecord = { key: parser.key, spoolBytes: sizesOf(spools), result };
  await writeRecord(stepFile(study, parser.name, RECORDS.mining), record);
  onStep?.({ ...step, state: "finished", detail: plural(result.samples, "sample") });
  return { ...parser, ...result, spools };
}
