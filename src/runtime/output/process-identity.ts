import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

export interface ProcessIdentity {
  readonly pid: number;
  readonly host: string;
  /** Tells apart two boots or containers that have one host name. */
  readonly space: string;
  /** Tells it from a later process with the same id. */
  readonly started: string;
}

const HAS_PROC = existsSync("/proc/self/ns/pid") && existsSync("/proc/sys/kernel/random/boot_id");

/** The fields of /proc/PID/stat after the program's name, which may hold anything. See proc(5). */
function statusOf(pid: number): { state: string; started: string } {
  const line = readFileSync(`/proc/${pid}/stat`, "utf8");
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], started: fields[19] };
}

export function ownIdentity(): ProcessIdentity {
  const own = { pid: process.pid, host: hostname() };
  if (!HAS_PROC) return { ...own, space: "", started: "" };
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  return { ...own, space: `${boot}/${readlinkSync("/proc/self/ns/pid")}`, started: statusOf(process.pid).started };
}

/** Undefined where that cannot be asked, as on another machine. */
export function isRunning({ pid, host, space, started }: ProcessIdentity): boolean | undefined {
  const own = ownIdentity();
  if (host !== own.host || space !== own.space) return undefined;
  try {
    process.kill(pid, 0);
    if (!HAS_PROC) return undefined;
    // A killed process whose parent died too stays listed, in a container that has nothing to wait for it.
    const status = statusOf(pid);
    return status.state !== "Z" && status.started === started;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH" ? false : undefined;
  }
}
