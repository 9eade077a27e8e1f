import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { cacheFolder } from "./cache.js";
import { releaseLock, takeLock } from "./output/lock.js";

// Files that linters and compilers leave among an adapter's sources.
const BUILD_FILES = /(^|[/\\])(\.|__pycache__|target$|target[/\\])/;

/** A short hash of some files, and of all files in some folders. */
export function fingerprint(sources: readonly string[], extra = ""): string {
  const hash = createHash("sha256").update(extra);
  for (const source of sources) {
    const names = statSync(source).isDirectory() ? readdirSync(source, { recursive: true, encoding: "utf8" }) : [""];
    for (const name of names.filter((candidate) => !BUILD_FILES.test(candidate)).sort()) {
      const file = join(source, name);
      if (statSync(file).isFile()) hash.update(`${name}\0`).update(readFileSync(file));
    }
  }
  return hash.digest("hex").slice(0, 12);
}

/** The folder is named by a hash of its sources, so that releases can share a cache. It exists only when it is complete. */
export function installFolder(name: string, sources: readonly string[], extra = ""): string {
  return join(cacheFolder(), "parsers", `${name}-${fingerprint(sources, extra)}`);
}

/**
 * Has `build` fill a scratch folder, then renames that to `folder`; so what it makes must not hold its own path.
 * Installs take turns, even those of different things, because Maven's local repository is not safe for two at once.
 */
export async function installOnce(folder: string, build: (scratch: string) => Promise<void>): Promise<void> {
  if (existsSync(folder)) return;
  const lock = join(dirname(folder), "installing.lock");
  await takeLock(lock, Infinity);
  let scratch: string | undefined;
  try {
    if (existsSync(folder)) return;
    // An install that was killed may have left gigabytes.
    for (const name of readdirSync(dirname(folder)).filter((name) => name.startsWith(`${basename(folder)}.part-`)))
      await rm(join(dirname(folder), name), { recursive: true, force: true });
    // Not mkdtemp, whose folder only its owner can read: one user may fill a cache for others, as in an image.
    scratch = `${folder}.part-${randomUUID().slice(0, 6)}`;
    await mkdir(scratch);
    await build(scratch);
    if (!existsSync(folder)) await rename(scratch, folder);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
    releaseLock(lock);
  }
}
