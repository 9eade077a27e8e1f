// A job as a bash script. Three programs read text from it, each by its own rules: sbatch splits the #SBATCH lines,
// the node expands the log's name, and bash runs the rest.
import { join } from "node:path";
import { packageRoot } from "../../core/package.js";
import { cacheFolder } from "../cache.js";
import { formatIndices } from "./index-list.js";
import { jobName, type JobLayout } from "./job-layout.js";
import { indicesOf, type CommandWord, type Job } from "./job.js";
import { sbatchOptions, type SlurmSettings } from "./resources.js";

/** Starts the line that each attempt writes to its log. */
export const ATTEMPT_MARK = "== treemill job";

const PLAIN = /^[\w@%+=:,./-]+$/;
const CONTROL = /\p{Cc}/u;
const INDEX = '"$SLURM_ARRAY_TASK_ID"';

export interface Script {
  readonly file: string;
  readonly text: string;
  /** The options in its #SBATCH lines. They go on the command line too, since SBATCH_ variables override the lines. */
  readonly options: readonly string[];
}

export function renderScript(job: Job, { maxRunning, setup = [] }: SlurmSettings, layout: JobLayout): Script {
  const indices = indicesOf(job);
  const isArray = indices.length > 0;
  const cap = maxRunning ? `%${maxRunning}` : "";
  // A backslash turns Slurm's placeholders off, and versions differ on how to keep one. There, bash opens the log.
  const opensOwnLog = layout.logs.includes("\\");
  const logPattern = join(layout.logs.replaceAll("%", "%%"), `${job.role}${isArray ? "-%a" : ""}.log`);
  const options = Object.entries({
    "job-name": jobName(layout, job.role),
    ...(isArray ? { array: formatIndices(indices) + cap } : {}),
    nodes: "1",
    ntasks: "1",
    ...sbatchOptions(job.resources),
    output: opensOwnLog ? "/dev/null" : logPattern,
    "open-mode": "append",
    ...(job.after ? { "kill-on-invalid-dep": "yes" } : {}),
  }).map(([name, value]: [string, unknown]) => (value === true ? `--${name}` : `--${name}=${String(value)}`));

  const ownLog = `${shellWord(join(layout.logs, job.role))}${isArray ? `-${INDEX}` : ""}.log`;
  // By path, since a job's PATH may find another Node or treemill.
  const command = [process.execPath, join(packageRoot, "bin", "treemill.js"), ...job.command];
  const lines = [
    "#!/bin/bash",
    // An #SBATCH line has no way to escape a line break.
    ...options.filter((option) => !CONTROL.test(option)).map((option) => `#SBATCH ${directiveWord(option)}`),
    "",
    "set -e",
    ...(opensOwnLog ? [`exec >>${ownLog} 2>&1`] : []),
    `echo "${ATTEMPT_MARK} $SLURM_JOB_ID on $HOSTNAME, $(date)"`,
    `cd ${shellWord(process.cwd())}`,
    `export TREEMILL_CACHE=${shellWord(cacheFolder())}`,
    ...setup,
    // So that Slurm's signals reach treemill itself.
    `exec ${command.map(commandWord).join(" ")}`,
  ];
  return { file: join(layout.path, `${job.role}.sh`), text: `${lines.join("\n")}\n`, options };
}

function commandWord(word: CommandWord): string {
  return typeof word === "string" ? shellWord(word) : INDEX + (word.afterIndex && shellWord(word.afterIndex));
}

/** On one line, since sbatch refuses a CR LF anywhere, and looks for #PBS lines all through a script. */
export function shellWord(text: string): string {
  if (PLAIN.test(text)) return text;
  if (!CONTROL.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const escape = (character: string): string => Buffer.from(character).toString("hex").replace(/../g, "\\x$&");
  return `$'${text.replace(/[\p{Cc}'\\]/gu, escape)}'`;
}

/** To sbatch, a backslash escapes inside any quotes, and nothing is expanded. */
function directiveWord(option: string): string {
  return PLAIN.test(option)
    ? option
    : option.replace(/=(.*)/s, (_, value: string) => `="${value.replace(/["\\]/g, "\\$&")}"`);
}
