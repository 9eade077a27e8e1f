import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";

// Remembers the last process group that it was told of, and kills it when its input ends.
const SCRIPT = 'group=; while read -r line; do group=$line; done; [ -z "$group" ] || kill -9 "-$group"';

/** Windows has no process groups, and there Node's children die with it anyway. */
export const HAS_GROUPS = process.platform !== "win32";

/**
 * Kills a child's process group when treemill ends, however it ends. No handler can do that after SIGKILL or when a
 * worker is stopped, but the pipe to a second process still closes. That process is given nothing but numbers.
 */
export class Reaper {
  private readonly process: ChildProcess | undefined;

  constructor() {
    if (!HAS_GROUPS) return;
    this.process = spawn("/bin/sh", ["-c", SCRIPT], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
    this.process.on("error", () => undefined);
    this.process.stdin?.on("error", () => undefined);
    this.process.unref();
    (this.process.stdin as Socket | null)?.unref();
  }

  /** Pass undefined once the group is gone, since its id may be reused. */
  watch(group: number | undefined): void {
    this.process?.stdin?.write(`${group ?? ""}\n`);
  }

  async close(): Promise<void> {
    if (this.process?.pid === undefined || this.process.exitCode !== null || this.process.signalCode !== null) return;
    this.process.ref();
    this.process.stdin?.end();
    await once(this.process, "exit");
  }
}
