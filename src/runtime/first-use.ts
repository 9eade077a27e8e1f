// Builds an addon when it is first needed, so that installing treemill runs no script. If that fails, WebAssembly does
// the work.
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf } from "../core/errors.js";
import { addonPaths, findBuilt, type AddonSource } from "./addon.js";
import { buildAddon, compilerCommand, type AddonFlags } from "./build-addon.js";
import { hashOf } from "./hash.js";
import type { ProgramFailure } from "./run-program.js";

/** By failure file: each of this thread's builds, and why those that failed did. */
const attempts = new Map<string, Promise<void>>();
const obstacles = new Map<string, string>();

/** Never throws. `whyNotBuilt` tells of a failure. */
export async function buildAtFirstUse(
  addon: AddonSource,
  ownFlags: AddonFlags,
  onNotice?: (message: string) => void,
): Promise<void> {
  if (findBuilt(addon)) return;
  const file = failureFile(addon);
  if (existsSync(file)) return;
  if (!attempts.has(file)) {
    const built = buildAddon(addon, "inCache", ownFlags, onNotice);
    attempts.set(
      file,
      built.then(
        () => undefined,
        (error: unknown) => noteFailure(file, error),
      ),
    );
  }
  await attempts.get(file);
}

/** Of an addon that does not load. It completes "the addon ...", and says what to do. */
export function whyNotBuilt(addon: AddonSource): string {
  const file = failureFile(addon);
  if (existsSync(file)) return `did not build, as ${file} tells. Run \`treemill setup native\` to try again.`;
  const obstacle = obstacles.get(file);
  return obstacle ? `cannot be built: ${obstacle}` : "is not built until its first use, or `treemill setup native`.";
}

/** While it exists, no run spends seconds on the same failure. Another compiler gets a try of its own. */
function failureFile(addon: AddonSource): string {
  return `${addonPaths(addon).inCache}.${hashOf(compilerCommand()).slice(0, 8)}.failed`;
}

async function noteFailure(file: string, error: unknown): Promise<void> {
  obstacles.set(file, messageOf(error));
  const failure = (error as Error).cause as Partial<ProgramFailure> | undefined;
  // A missing compiler, an interrupted one, and a cache that cannot be written are each worth another try.
  if (!failure?.status && failure?.code !== "ERR_DLOPEN_FAILED") return;
  await mkdir(dirname(file), { recursive: true })
    .then(() => writeFile(file, `${messageOf(error)}\n`))
    .catch(() => undefined);
}
