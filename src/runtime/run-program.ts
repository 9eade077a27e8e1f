import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, TreemillError } from "../core/errors.js";

export interface ProgramOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** In milliseconds. */
  readonly timeout?: number;
  /** What to tell a user who does not have the program. */
  readonly ifMissing: string;
}

/** Runs a program to its end, without a shell, and returns its standard output. */
export async function runProgram(program: string, args: readonly string[], options: ProgramOptions): Promise<string> {
  const { cwd, env, timeout, ifMissing } = options;
  try {
    const { stdout } = await promisify(execFile)(program, args, { cwd, env, timeout, maxBuffer: 1 << 28 });
    return stdout;
  } catch (error) {
    const { code, stdout = "", stderr = "" } = error as { code?: unknown; stdout?: string; stderr?: string };
    if (code === "ENOENT") throw new TreemillError(`${program} was not found. ${ifMissing}`);
    const lastLines = `${stdout}${stderr}`.trim().split("\n").slice(-15).join("\n");
    throw new TreemillError(`${program} failed:\n${lastLines || messageOf(error)}`, { cause: error });
  }
}
