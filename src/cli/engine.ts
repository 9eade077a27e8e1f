import { setFlagsFromString } from "node:v8";

let isTuned = false;

/**
 * Every worker compiles the same code for itself, and V8's generous inlining makes that a sixth of a short run. The
 * flag is for the whole process, so the library leaves it alone. Call this once the workers are up: a changed flag
 * makes Node discard the compiled code that it starts them from.
 */
export function limitInlining(): void {
  if (!isTuned) setFlagsFromString("--max-inlined-bytecode-size-cumulative=250");
  isTuned = true;
}
