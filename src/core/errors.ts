/** A failure with a message for the user: what is wrong, where, and what to do. */
export class TreemillError extends Error {
  override readonly name: string = "TreemillError";
  readonly exitCode: number = 1;
}

/** The command line or the config is wrong. Nothing has been written. */
export class UsageError extends TreemillError {
  override readonly name = "UsageError";
  override readonly exitCode = 2;
}

/** One file or sample cannot be mined. It is listed under `reason`, and the run goes on. */
export class SkipError extends TreemillError {
  override readonly name = "SkipError";

  constructor(
    readonly reason: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message of a failed system call without its path, which would differ from one machine to the next. */
export function systemMessageOf(error: unknown): string {
  // Node lists a name that is not UTF-8 with replacement characters, and then cannot find it.
  if (/^ENOENT.*\ufffd/s.test(messageOf(error))) return "its name is not UTF-8; rename it";
  return messageOf(error).replace(/^E[A-Z]+: ([^,]+),.*$/s, "$1");
}
