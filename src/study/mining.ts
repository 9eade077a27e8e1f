import { statSync } from "node:fs";
import { plural } from "../core/counting.js";
import { TreemillError } from "../core/errors.js";
import type { Settings } from "../mine/settings/types.js";
import type { StudyContext } from "./events.js";
import type { MiningResult, Spools } from "./mining-task.js";
import { runTask } from "./step-runner.js";
import { readRecord, RECORDS, writeRecord } from "./study-folder.js";
import type { Entry } from "./study.js";

export interface PlannedParser extends Entry<Settings> {
  /** Stands for all that its trees depend on. */
  readonly key: string;
}

export interface MinedParser extends PlannedParser, MiningResult {
  readonly spools: Spools;
}

interface MiningRecord {
  readonly key: string;
  readonly spoolBytes: string;
  readonly result: MiningResult;
}

function spoolsOf({ name }: PlannedParser, { folder }: StudyContext): Spools {
  return { batches: folder.step(name, "batches.bin"), indexes: folder.step(name, "indexes.bin") };
}

function sizesOf({ batches, indexes }: Spools): string {
  return [batches, indexes].map((file) => statSync(file, { throwIfNoEntry: false })?.size).join(" ");
}

export function isAskedToRemine(parser: string, { force, remine = [] }: StudyContext): boolean {
  return Boolean(force) || remine.includes(parser);
}

export function keptMining(parser: PlannedParser, context: StudyContext): MiningResult | undefined {
  if (isAskedToRemine(parser.name, context)) return undefined;
  const record = readRecord<MiningRecord>(context.folder.step(parser.name, RECORDS.mining));
  const holds = record?.key === parser.key && record.spoolBytes === sizesOf(spoolsOf(parser, context));
  return holds && record.result.samples > 0 ? record.result : undefined;
}

export async function mineWith(parser: PlannedParser, context: StudyContext): Promise<MinedParser> {
  const { input, folder, onStep, signal } = context;
  const step = { step: "mine", parser: parser.name } as const;
  const spools = spoolsOf(parser, context);
  const kept = keptMining(parser, context);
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
  folder.forgetMining(parser.name);
  const result = await runTask(
    { kind: "mine", settings: parser.config, recipe: input.recipe, batchCount: input.batches.length, spools },
    { signal, onProgress: (share, detail) => onStep?.({ ...step, state: "running", share, detail }) },
  ).catch((cause: unknown) => {
    if (!(cause instanceof TreemillError)) throw cause;
    throw new TreemillError(`Mining with "${parser.name}" failed. ${cause.message}`, { cause });
  });
  input.checkUnchanged();
  await writeRecord<MiningRecord>(folder.step(parser.name, RECORDS.mining), {
    key: parser.key,
    spoolBytes: sizesOf(spools),
    result,
  });
  onStep?.({ ...step, state: "finished", detail: plural(result.samples, "sample") });
  return { ...parser, ...result, spools };
}
