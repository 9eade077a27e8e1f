// npm packages that too few users need for every install to have them. Each is fetched into the cache at first use.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, TreemillError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { cacheFolder } from "./cache.js";
import { findPackage, manifestIn } from "./find-package.js";
import { installOnce } from "./install-once.js";
import { runProgram } from "./run-program.js";

export interface PinnedPackage {
  readonly name: string;
  /** An exact version. */
  readonly version: string;
}

/** The release of a package that treemill is tested with: the one in its `devDependencies`. */
export function pinned(name: string): PinnedPackage {
  return { name, version: ownPackage.devDependencies[name] };
}

/** The package's folder, if it is here. A copy of that release which is installed beside treemill will do. */
export function findFetched(wanted: PinnedPackage): string | undefined {
  const beside = findPackage(wanted.name);
  if (beside && manifestIn(beside).version === wanted.version) return beside;
  const fetched = join(projectOf(wanted), "node_modules", wanted.name);
  return existsSync(fetched) ? fetched : undefined;
}

/** Fetches a package and its dependencies unless it is here, and returns its folder. Two processes may call it at once. */
export async function fetchPackage(wanted: PinnedPackage): Promise<string> {
  const { name, version } = wanted;
  const found = findFetched(wanted);
  if (found) return found;
  await installOnce(projectOf(wanted), (scratch) => installPackages({ [name]: version }, scratch)).catch(
    (cause: unknown) => {
      const advice = "With no network, install that release beside treemill, or copy a cache that has it.";
      throw new TreemillError(`${name}@${version} could not be fetched. ${advice}\n${messageOf(cause)}`, { cause });
    },
  );
  return join(projectOf(wanted), "node_modules", name);
}

/** Installs packages, given as versions by name, into an empty folder. None of their scripts is run. */
export async function installPackages(dependencies: Readonly<Record<string, string>>, folder: string): Promise<void> {
  await writeFile(join(folder, "package.json"), JSON.stringify({ dependencies }));
  // A package's binaries are often optional dependencies, which a user's settings may omit.
  const flags = ["--ignore-scripts", "--include=optional", "--no-audit", "--global=false", "--prefix", folder];
  await runProgram("npm", ["install", ...flags], { cwd: folder, ifMissing: "It comes with Node.js." });
}

/** npm picks optional dependencies by platform, and machines may share a cache. */
function projectOf({ name, version }: PinnedPackage): string {
  return join(cacheFolder(), "packages", [name.replace("/", "+"), version, process.platform, process.arch].join("-"));
}
