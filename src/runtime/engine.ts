import { setFlagsFromString } from "node:v8";

let isTuned = false;

/**
 * Sets V8 flags that speed up mining. They affect the whole process, so only the CLI calls this. Call it once the workers
 * are up, since a changed flag makes Node discard the code cache that it starts them from.
 */
export function tuneEngine(): void {
  if (isTuned) return;
  isTuned = true;
  // Every worker compiles the same code for itself, and V8's generous inlining makes that a sixth of a short run.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=250");
  // These two also add more to the compiling than they save in the running.
  setFlagsFromString("--no-turbo-loop-peeling");
  setFlagsFromString("--no-turbo-inline-array-builtins");
  // The main thread only writes from here on, yet its young generation would keep growing.
  setFlagsFromString("--semi-space-growth-factor=1");
}
