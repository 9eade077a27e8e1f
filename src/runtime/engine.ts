import { setFlagsFromString } from "node:v8";

let isTuned = false;

/**
 * The flags are for the whole process, so the library leaves them alone. Call this once the workers are up: a changed
 * flag makes Node discard the compiled code that it starts them from.
 */
export function tuneEngine(): void {
  if (isTuned) return;
  isTuned = true;
  // Every worker compiles the same code for itself, and V8's generous inlining makes that a sixth of a short run.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=250");
  // The main thread only writes from here on, yet its young generation would keep growing.
  setFlagsFromString("--semi-space-growth-factor=1");
}
