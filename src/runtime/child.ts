import { isUtf8 } from "node:buffer";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { NEWLINE } from "../core/bytes.js";
import { afterRunningFor } from "./pauses.js";
import { HAS_GROUPS, Reaper } from "./reaper.js";

export interface Command {
  /** The program and its arguments. No shell reads them. */
  readonly argv: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** What to tell a user who does not have the program. */
  readonly ifMissing?: string;
}

/** A child did not answer. The message ends with the last of its standard error. */
export class ChildFailure extends Error {
  constructor(
    readonly kind: "not started" | "ended" | "timed out" | "flooded" | "garbled",
    message: string,
    /** It was killed from outside, as by a user or the out-of-memory killer, and did not crash by itself. */
    readonly wasKilled = false,
  ) {
    super(message);
  }
}

const STDERR_KEPT = 1500;
// Below the longest string that V8 can make.
const MAX_OUTPUT_BYTES = 400_000_000;
const OUTSIDE_SIGNALS = ["SIGHUP", "SIGINT", "SIGKILL", "SIGTERM"] as const;

/** A child process and all that it starts, read by lines or to its end. */
export class Child {
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<void>;
  private unread: Buffer[] = [];
  private unreadBytes = 0;
  /** How many of the unread pieces are known to hold no line end. */
  private searched = 0;
  private stderr = "";
  private startError: NodeJS.ErrnoException | undefined;
  private hasEnded = false;
  private onChange: (() => void) | undefined;

  constructor(private readonly command: Command) {
    const [program, ...args] = command.argv;
    const reaper = new Reaper();
    const options = { detached: HAS_GROUPS, env: { ...process.env, ...command.env } };
    this.process = spawn(program, args, options) as ChildProcessWithoutNullStreams;
    reaper.watch(this.process.pid);
    const { stdin, stdout, stderr } = this.process;
    // A child that stops reading is reported when it ends or times out.
    stdin.on("error", () => undefined);
    stderr.setEncoding("utf8").on("data", (text: string) => (this.stderr = (this.stderr + text).slice(-STDERR_KEPT)));
    stdout.on("data", (bytes: Buffer) => {
      this.unreadBytes += bytes.length;
      if (this.unreadBytes <= MAX_OUTPUT_BYTES) this.unread.push(bytes);
      this.onChange?.();
    });
    this.process.on("error", (error) => (this.startError = error));
    this.process.on("exit", () => {
      // Its own children would keep the pipes open.
      this.kill();
      reaper.watch(undefined);
    });
    this.closed = new Promise((resolve) =>
      this.process.on("close", () => {
        this.hasEnded = true;
        this.onChange?.();
        resolve(reaper.close());
      }),
    );
  }

  get isRunning(): boolean {
    return !this.startError && this.process.exitCode === null && this.process.signalCode === null;
  }

  send(line: string): void {
    this.stderr = "";
    this.process.stdin.write(`${line}\n`);
  }

  /** Throws a ChildFailure, after killing the child. */
  readLine(seconds: number | null): Promise<string> {
    return this.waitFor(seconds, () => this.takeLine());
  }

  /** All the output of a child that gets no input and exits with 0. Throws as `readLine` does. */
  readAll(seconds: number | null): Promise<string> {
    this.process.stdin.end();
    const isDone = (): boolean => this.hasEnded && this.process.exitCode === 0;
    return this.waitFor(seconds, () => (isDone() ? Buffer.concat(this.unread) : undefined));
  }

  /** Kills the child if it still runs, and returns once it is gone. */
  async stop(): Promise<void> {
    if (this.isRunning) this.kill();
    // A descendant that left the group may still hold the pipes.
    const timer = setTimeout(() => this.process.stdio.forEach((pipe) => pipe?.destroy()), 1000);
    await this.closed;
    clearTimeout(timer);
  }

  /** `problem`, followed by the end of the child's standard error. */
  explain(problem: string): string {
    const tail = this.stderr.trim();
    return tail ? `${problem}; its standard error ends: ${tail}` : problem;
  }

  private async waitFor(seconds: number | null, take: () => Buffer | undefined): Promise<string> {
    let cancel: (() => void) | undefined;
    const outcome = await new Promise<Buffer | ChildFailure["kind"]>((resolve) => {
      if (seconds !== null) cancel = afterRunningFor(seconds, () => resolve("timed out"));
      this.onChange = () => {
        const bytes = this.unreadBytes > MAX_OUTPUT_BYTES ? undefined : take();
        if (bytes) resolve(isUtf8(bytes) ? bytes : "garbled");
        else if (this.unreadBytes > MAX_OUTPUT_BYTES) resolve("flooded");
        else if (this.hasEnded) resolve(this.startError ? "not started" : "ended");
        else return;
        this.onChange = undefined;
      };
      this.onChange();
    });
    cancel?.();
    if (typeof outcome === "object") return new TextDecoder().decode(outcome);

    const { exitCode, signalCode } = this.process;
    const [program] = this.command.argv;
    await this.stop();
    const problem = {
      "not started":
        this.startError?.code === "ENOENT"
          ? `${program} was not found. ${this.command.ifMissing ?? ""}`.trim()
          : `${program} cannot be run (${this.startError?.code})`,
      ended: signalCode ? `it was killed by ${signalCode}` : `it exited with status ${exitCode}`,
      "timed out": `it gave no answer in ${seconds} s`,
      flooded: `it printed over ${MAX_OUTPUT_BYTES / 1e6} MB`,
      garbled: "it printed bytes that are not UTF-8",
    }[outcome];
    // A JVM or a shell passes a signal on as an exit status.
    const endedBy = (name: NodeJS.Signals): boolean =>
      signalCode === name || exitCode === 128 + constants.signals[name];
    throw new ChildFailure(outcome, this.explain(problem), outcome === "ended" && OUTSIDE_SIGNALS.some(endedBy));
  }

  private takeLine(): Buffer | undefined {
    for (; this.searched < this.unread.length; this.searched++) {
      const piece = this.unread[this.searched];
      const end = piece.indexOf(NEWLINE);
      if (end < 0) continue;
      const line = Buffer.concat([...this.unread.slice(0, this.searched), piece.subarray(0, end)]);
      this.unread = [piece.subarray(end + 1), ...this.unread.slice(this.searched + 1)];
      this.unreadBytes -= line.length + 1;
      this.searched = 0;
      return line;
    }
    return undefined;
  }

  private kill(): void {
    const { pid } = this.process;
    try {
      if (pid !== undefined) process.kill(HAS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // It is gone already.
    }
  }
}
