import { join } from "node:path";
import { packageRoot } from "../../core/package.js";
import type { Resources } from "./resources.js";

export const ROLES = ["shard", "merge", "mine", "train", "report"] as const;

/** What a job is for. A submission has at most one job in each role. */
export type Role = (typeof ROLES)[number];

export interface Task {
  /** Such as "shard 3". */
  readonly title: string;
  /** Its index, if its job is an array. */
  readonly index?: number;
}

/** Text, or the index of the array's task with some text after it. */
export type Word = string | { readonly afterIndex: string };

export interface Job {
  readonly role: Role;
  readonly tasks: readonly Task[];
  readonly resources: Resources;
  /** The key of the config that its resources are under, for advice. */
  readonly configKey: string;
  /** Earlier jobs that it waits for. One that is not submitted with it counts as finished. */
  readonly after?: Readonly<Partial<Record<Role, "afterok" | "afterany">>>;
  readonly command: readonly Word[];
}

export interface SubmittedJob extends Pick<Job, "role" | "tasks" | "configKey" | "after"> {
  readonly id: string;
}

export function indicesOf({ tasks }: Pick<Job, "tasks">): number[] {
  return tasks.flatMap(({ index }) => index ?? []);
}

/** This very Node and treemill, whatever a job's PATH has. */
export function treemillCommand(...args: Word[]): Word[] {
  return [process.execPath, join(packageRoot, "bin", "treemill.js"), ...args];
}
