import type { Resources } from "./resources.js";

export interface JobTask {
  /** For messages. */
  readonly title: string;
  /** Its index, if its job is an array. */
  readonly index?: number;
}

/** An argument of a job's command: text, or the array task's index followed by some text. */
export type CommandWord = string | { readonly afterIndex: string };

export interface Job {
  /** What the job is for. A submission has at most one job in each role. */
  readonly role: string;
  readonly tasks: readonly JobTask[];
  readonly resources: Resources;
  /** The config key that sets its resources, for messages. */
  readonly configKey: string;
  /** The roles of earlier jobs that it waits for. One that is not submitted with it counts as finished. */
  readonly after?: Readonly<Partial<Record<string, "afterok" | "afterany">>>;
  /** treemill's arguments. */
  readonly command: readonly CommandWord[];
}

export interface SubmittedJob extends Pick<Job, "role" | "tasks" | "configKey" | "after"> {
  readonly id: string;
}

export function indicesOf({ tasks }: Pick<Job, "tasks">): number[] {
  return tasks.flatMap(({ index }) => index ?? []);
}

/** Names a task's files. Every attempt at the task uses the same. */
export function taskName(role: string, index?: number): string {
  return index === undefined ? role : `${role}-${index}`;
}
