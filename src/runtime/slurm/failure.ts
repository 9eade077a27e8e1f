import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { constants } from "node:os";
import { text } from "node:stream/consumers";
import { TreemillError } from "../../core/errors.js";
import type { JobRecord } from "./cluster.js";
import { ATTEMPT_MARK } from "./script.js";

const TAIL_BYTES = 16_000;
const LONGEST_MESSAGE = 600;
const MOST_LISTED = 10;

// Slurm reports a log that cannot be opened as if the job had died of this signal.
const LOG_NOT_OPENED = 53;

/** What slurmstepd writes to a log, which outlasts the controller's memory of the job. */
const STATES_IN_LOGS: readonly (readonly [RegExp, string])[] = [
  [/DUE TO TIME LIMIT/, "TIMEOUT"],
  [/DUE TO PREEMPTION/, "PREEMPTED"],
  [/DUE TO NODE FAILURE/, "NODE_FAIL"],
  [/oom.kill event|Exceeded job memory limit/, "OUT_OF_MEMORY"],
  [/\*\*\* JOB .* CANCELLED AT/, "CANCELLED"],
];

export interface SlurmFailure {
  /** The task's title. */
  readonly task: string;
  /** As Slurm's commands take it: `12`, or `12_3`. */
  readonly jobId: string;
  /** Slurm's name for how it ended, such as `TIMEOUT`, or `UNKNOWN`. */
  readonly state: string;
  /** How it ended, and what to do about it. */
  readonly message: string;
  /** Null for a task that never started. */
  readonly log: string | null;
}

/** Some tasks have failed. What the others made is kept for the next submission. */
export class SlurmError extends TreemillError {
  override readonly name = "SlurmError";

  constructor(readonly failures: readonly SlurmFailure[]) {
    super(`${listFailures(failures)}\nRun the command again, without --force, to submit only what is not finished.`);
  }
}

export function listFailures(failures: readonly SlurmFailure[]): string {
  const lines = failures
    .slice(0, MOST_LISTED)
    .map((failure) => `  ${describeFailure(failure).replaceAll("\n", "\n    ")}`);
  const rest = failures.slice(MOST_LISTED).map(({ task, state }) => `${task} (${state})`);
  return [
    `${failures.length === 1 ? "A task" : `${failures.length} tasks`} did not finish:`,
    ...lines,
    ...(rest.length > 0 ? [`  And, with their logs beside those: ${rest.join(", ")}.`] : []),
  ].join("\n");
}

export function describeFailure({ task, jobId, message, log }: SlurmFailure): string {
  return `${task} (job ${jobId}): ${message}${log ? `\nLog: ${log}` : ""}`;
}

/** `configKey` is the section with the job's resources. */
export async function explainFailure(
  names: Pick<SlurmFailure, "task" | "jobId"> & { readonly log: string },
  row: JobRecord | undefined,
  configKey: string,
  progressLine: RegExp,
): Promise<SlurmFailure> {
  const attempt = await lastAttempt(names.log);
  const logged = STATES_IN_LOGS.find(([pattern]) => pattern.test(attempt ?? ""))?.[1];
  // Where the kernel kills only a child for its memory, the job has merely FAILED.
  const isVague = !row || (row.state === "FAILED" && logged === "OUT_OF_MEMORY");
  const state = (isVague ? logged : row.state) ?? "UNKNOWN";
  const message =
    adviceFor(state, configKey) ?? `${endingOf(row, configKey)} ${logEnding(attempt ?? "", progressLine)}`.trim();
  return { ...names, state, message, log: attempt === undefined ? null : names.log };
}

function adviceFor(state: string, configKey: string): string | undefined {
  const advice: Readonly<Record<string, string>> = {
    TIMEOUT: `It reached its time limit. The next try goes on from what it saved, and ${configKey}.time gives it longer.`,
    OUT_OF_MEMORY: `Raise ${configKey}.memory, or lower ${configKey}.cpus, since each thread takes its own.`,
    CANCELLED: "A user or Slurm itself cancelled it.",
    PREEMPTED: "It made way for another job, and was not requeued.",
    NODE_FAIL: "Its node failed. The option exclude keeps a job off a node.",
    BOOT_FAIL: "Its node did not start. The option exclude keeps a job off a node.",
    DEADLINE: "It could not end before the option deadline.",
  };
  return state in advice ? `${state}. ${advice[state]}` : undefined;
}

function endingOf(row: JobRecord | undefined, configKey: string): string {
  if (!row) return "Slurm has no record of how it ended.";
  const { state, exitCode, signal } = row;
  if (signal === LOG_NOT_OPENED)
    return `${state} to start, as happens when a node cannot write the log. The output folder must be on a shared file system.`;
  if (!signal) return `${state} with exit status ${exitCode}.`;
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`;
  const hint = name === "SIGKILL" || name === "SIGABRT" ? ` If memory ran out, raise ${configKey}.memory.` : "";
  return `${state}, killed by ${name}.${hint}`;
}

/** treemill's own error, or else the last line that is not progress. */
function logEnding(attempt: string, progressLine: RegExp): string {
  const errorAt = attempt.lastIndexOf("\nerror: ");
  const last = attempt.trim().split("\n").at(-1) ?? "";
  const isRoutine = last.startsWith(ATTEMPT_MARK) || progressLine.test(last);
  const words = errorAt >= 0 ? attempt.slice(errorAt).trim() : isRoutine ? "" : last;
  return (
    words && `Its log ends with:\n${words.length > LONGEST_MESSAGE ? `${words.slice(0, LONGEST_MESSAGE)}...` : words}`
  );
}

/** Undefined if there is no log to read. */
async function lastAttempt(log: string): Promise<string | undefined> {
  const tail = await stat(log)
    .then(({ size }) => text(createReadStream(log, { start: Math.max(0, size - TAIL_BYTES) })))
    .catch(() => undefined);
  return tail?.slice(Math.max(0, tail.lastIndexOf(ATTEMPT_MARK)));
}
