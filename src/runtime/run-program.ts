import spawn from "cross-spawn";
import { TreemillError } from "../core/errors.js";

export interface ProgramOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** In milliseconds. */
  readonly timeout?: number;
  /** What to tell a user who does not have the program. */
  readonly ifMissing: string;
}

/** The `cause` of the error that `runProgram` throws. */
export interface ProgramFailure extends NodeJS.ErrnoException {
  /** Null if it did not start, or was killed. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/**
 * Runs a program to its end, and returns its standard output. No shell reads the arguments. cross-spawn starts it, since
 * Node cannot start the `.cmd` files that npm and Maven are on Windows.
 */
export async function runProgram(program: string, args: readonly string[], options: ProgramOptions): Promise<string> {
  const { cwd, env, timeout, ifMissing } = options;
  const child = spawn(program, args, { cwd, env });
  child.stdin?.on("error", () => undefined).end();
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name]?.setEncoding("utf8").on("data", (text: string) => (printed[name] += text));
  const stop = (): void => {
    child.kill();
    // Its own children would keep the pipes open.
    for (const pipe of child.stdio) pipe?.destroy();
  };
  // The `timeout` of spawn would keep its timer after a program that is not found.
  const timer = timeout === undefined ? undefined : setTimeout(stop, timeout);
  const failure = await new Promise<NodeJS.ErrnoException | undefined>((resolve) => {
    child.on("error", resolve).on("close", (status, signal) => {
      const ending = signal ? `It was killed by ${signal}.` : `It exited with status ${status}.`;
      resolve(status === 0 ? undefined : new Error(ending));
    });
  });
  clearTimeout(timer);
  if (!failure) return printed.stdout;
  if (failure.code === "ENOENT") throw new TreemillError(`${program} was not found. ${ifMissing}`);
  const lastLines = `${printed.stdout}${printed.stderr}`.trim().split("\n").slice(-15).join("\n");
  const cause: ProgramFailure = Object.assign(failure, printed, { status: failure.code ? null : child.exitCode });
  throw new TreemillError(`${program} failed:\n${lastLines || failure.message}`, { cause });
}
