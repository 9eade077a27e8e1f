import type { SbatchOptions } from "../../runtime/slurm/resources.js";
import { isMapping, type Checker, type KeyPath } from "../checker.js";

const ownKey = (key: string): string => `write it as "${key}", beside "options"`;

/** sbatch's options that a config cannot set, by the reason. */
const REFUSED: readonly (readonly [reason: string, ...options: string[]])[] = [
  [ownKey("partition"), "partition"],
  [ownKey("account"), "account"],
  [ownKey("qos"), "qos"],
  [ownKey("time"), "time"],
  [ownKey("memory"), "mem", "memory"],
  [ownKey("cpus"), "cpus-per-task", "cpus"],
  [`${ownKey("gpus")}, in a study`, "gpus"],
  ['treemill makes the array. "shards" and "maxRunning" shape it', "array"],
  ["treemill finds its jobs by their names. Use comment for a note of your own", "job-name"],
  ["treemill keeps a log for each task in the output folder", "output", "error", "open-mode"],
  ["treemill orders its jobs itself. Use begin or hold to delay them", "dependency", "kill-on-invalid-dep"],
  ["jobs run in the folder that they were submitted from, which the config's paths are relative to", "chdir"],
  ["each task is one process on one node", "nodes", "ntasks"],
  ["treemill writes the script. Put commands of your own under setup", "wrap"],
  ["treemill must read the job's id from sbatch", "parsable", "quiet", "wait", "help", "usage", "version"],
  ["nothing would be submitted. Pass --dry-run to see the scripts", "test-only"],
];

// YAML 1.2 reads these as text.
const SWITCHES: Readonly<Record<string, boolean>> = { yes: true, no: false };

export function checkSbatchOptions(written: unknown, path: KeyPath, checker: Checker): SbatchOptions | undefined {
  if (written == null) return undefined;
  if (!isMapping(written)) {
    checker.report(path, "expected options with values, such as { constraint: avx2, exclusive: true }.");
    return undefined;
  }
  const options: Record<string, string | boolean> = {};
  for (const [key, value] of Object.entries(written)) {
    const name = key
      .replace(/^--?/, "")
      .replace(/(?<=[a-z])(?=[A-Z])|_/g, "-")
      .toLowerCase();
    const problem = nameProblem(name) ?? valueProblem(value);
    if (problem) checker.report([...path, key], `${problem}.`);
    else if (value === null || typeof value === "boolean") options[name] = Boolean(value);
    else {
      const text = ([value].flat() as (string | number)[]).join(",");
      options[name] = Object.hasOwn(SWITCHES, text) ? SWITCHES[text] : text;
    }
  }
  return options;
}

function nameProblem(name: string): string | undefined {
  if (!/^[a-z][a-z\d-]+$/.test(name)) return "expected the long name of an option of sbatch, such as constraint";
  const find = (matches: (option: string) => boolean): string | undefined =>
    REFUSED.find(([, ...options]) => options.some(matches))?.[0];
  // sbatch accepts any abbreviation of a name.
  return find((option) => option === name) ?? find((option) => option.startsWith(name));
}

function valueProblem(value: unknown): string | undefined {
  if (value === null || typeof value === "boolean") return undefined;
  const isText = (item: unknown): boolean =>
    typeof item === "number" || (typeof item === "string" && /^[^\p{Cc}]+$/u.test(item));
  const items: unknown[] = [value].flat();
  return items.length > 0 && items.every(isText) ? undefined : "expected one line of text, a number, true or false";
}
