// What a study's jobs and the command that submits them leave for each other.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { TreemillError, UsageError } from "../../core/errors.js";
import type { StudyReport } from "../report/types.js";
import { JobFolder } from "../../runtime/slurm/job-folder.js";
import type { Role } from "../../runtime/slurm/job.js";
import { Tracker } from "../../runtime/slurm/tracker.js";
import type { DatasetsRecord } from "../datasets.js";
import { keptResult, type PlannedRun, type RunName } from "../runs.js";
import { keyOf, readRecord } from "../study-folder.js";
import type { Study } from "../study.js";

const ORDERS_FILE = "study.json";
const MARKS_FOLDER = "finished";

export interface Orders {
  readonly study: Study;
  /** By the index of its task. The list only grows, so that a run keeps its log from one submission to the next. */
  readonly runs: readonly RunName[];
}

/** What a report was made from, and what came of it. */
interface ReportMark {
  readonly madeFrom: string;
  readonly report: string;
}

export class JobFiles extends JobFolder {
  orders(): Orders | undefined {
    return this.read(ORDERS_FILE);
  }

  requireOrders(): Orders {
    const orders = this.orders();
    if (!orders) throw new TreemillError(`${this.file(ORDERS_FILE)} cannot be read. Run the study again.`);
    return orders;
  }

  /** The marks of the last submission go. */
  async giveOrders(orders: Orders): Promise<void> {
    rmSync(this.file(MARKS_FOLDER), { recursive: true, force: true });
    await this.write(ORDERS_FILE, orders);
  }

  markFinished(role: Role, index?: number): Promise<void> {
    return this.write(markOf(role, index), true);
  }

  readonly shareOf = (role: Role, index?: number): number => Number(existsSync(this.file(markOf(role, index))));

  markReported(madeFrom: string, report: StudyReport): Promise<void> {
    return this.write<ReportMark>(markOf("report"), { madeFrom, report: keyOf(report) });
  }

  /** The report job's, if nothing has replaced it. */
  report(): { report: StudyReport; madeFrom: string } | undefined {
    const mark = this.read<ReportMark>(markOf("report"));
    const report = mark && readRecord<StudyReport>(join(this.outputDir, "report.json"));
    return report && keyOf(report) === mark.report ? { report, madeFrom: mark.madeFrom } : undefined;
  }

  tracker(): Tracker {
    return new Tracker(this, this.submission(), this.shareOf);
  }
}

function markOf(role: Role, index?: number): string {
  return join(MARKS_FOLDER, index === undefined ? role : `${role}-${index}`);
}

/** Without what only says where and how fast it runs. */
export function studyKey(study: Study): string {
  const parsers = study.parsers.map(({ name, config }) => [name, { ...config, numOfThreads: 0 }]);
  return keyOf({ ...study, parsers, outputDir: "", jobs: 0, slurm: null });
}

export function reportKey(study: Study, datasets: DatasetsRecord | undefined, runs: readonly PlannedRun[]): string {
  return keyOf(
    studyKey(study),
    datasets?.key,
    runs.map((run) => keptResult(run)?.figures),
  );
}

export function indexOfRun(runs: readonly RunName[], { parser, model, seed }: RunName): number {
  return runs.findIndex((run) => run.parser === parser && run.model === model && run.seed === seed);
}

/** Training jobs do not hold the study's folder, so its lock would let a local run in among them. */
export async function checkNoJobs({ outputDir }: Study): Promise<void> {
  const files = new JobFiles(outputDir);
  if (!files.submission() || files.shareOf("report") === 1) return;
  const tracker = files.tracker();
  // The folder may have been copied to a machine without Slurm.
  await tracker.refresh().catch(() => undefined);
  if (tracker.live.length === 0) return;
  throw new UsageError(
    `Slurm has jobs queued or running for ${outputDir}. Add --executor slurm to wait for them, or cancel them with \`${tracker.cluster.cancelCommand(tracker.live)}\`.`,
  );
}
