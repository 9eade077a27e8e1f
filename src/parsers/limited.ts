import { createContext, Script } from "node:vm";
import { SkipError } from "../core/errors.js";
import { tooSlow } from "./parser.js";

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/**
 * Runs a parser that is written in JavaScript, and turns a timeout or a stack overflow into a SkipError. A timeout
 * strikes between any two statements and runs no `finally`, so the caller must then drop the parser's state.
 */
export function withinLimits<Result>(seconds: number | null | undefined, work: () => Result): Result {
  try {
    if (seconds == null) return work();
    const { script, context } = (runner ??= { script: new Script("work()"), context: createContext({}) });
    context.work = work;
    return script.runInContext(context, { timeout: Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1) }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw tooSlow(seconds ?? 0);
    if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
    throw new SkipError("too deep", "its nesting overflowed the parser's stack");
  }
}
