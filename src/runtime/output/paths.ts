// Tells whether an output would touch what a command reads, whatever names the two go by.
import { existsSync, lstatSync, realpathSync, statSync, type BigIntStats } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** Where an output's new files are staged. */
export const UNFINISHED_FOLDER = "treemill-unfinished";

/** A folder in which a command reads every file that `reads` accepts, so a new such file would become an input. */
export interface SourceFolder {
  readonly folder: string;
  readonly reads: (file: string) => boolean;
}

/** What a command reads. A plain path is a file, which need not exist, or a folder with everything in it. */
export type ReadPath = string | SourceFolder;

/** Follows links as far as the path exists. */
export function realPathOf(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync.native(absolute);
  return dirname(absolute) === absolute ? absolute : join(realPathOf(dirname(absolute)), basename(absolute));
}

/** Both paths must be absolute. A folder contains itself. */
export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

function statsOf(path: string): BigIntStats | undefined {
  return existsSync(path) ? statSync(path, { bigint: true }) : undefined;
}

const inodeOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

/** Gives a path's real path and stats. A corpus has many files in few folders, so each folder is resolved once. */
function locator(): (path: string) => [real: string, stats: BigIntStats | undefined] {
  const realFolders = new Map<string, string>();
  return (path) => {
    const stats = existsSync(path) ? lstatSync(path, { bigint: true }) : undefined;
    if (!stats?.isFile()) return [realPathOf(path), statsOf(path)];
    const folder = realFolders.get(dirname(path)) ?? realPathOf(dirname(path));
    realFolders.set(dirname(path), folder);
    return [join(folder, basename(path)), stats];
  };
}

/** The first input that writing or removing `targets` would change. A target is a file, or a folder with all in it. */
export function overlappingInput(targets: readonly string[], inputs: readonly ReadPath[]): string | undefined {
  const paths = new Set(targets.map(realPathOf));
  const inodes = new Set(targets.flatMap((target) => statsOf(target) ?? []).map(inodeOf));
  const isInTarget = (path: string): boolean =>
    paths.has(path) || (dirname(path) !== path && isInTarget(dirname(path)));
  const hasTarget = (folder: string, reads: SourceFolder["reads"]): boolean =>
    [...paths].some((path) => contains(folder, path) && reads(path));

  const locate = locator();
  for (const input of inputs) {
    const { folder: path, reads } = typeof input === "string" ? { folder: input, reads: () => true } : input;
    const [real, stats] = locate(path);
    if (isInTarget(real) || (stats && inodes.has(inodeOf(stats)))) return path;
    if (stats?.isDirectory() && hasTarget(real, reads)) return path;
  }
  return undefined;
}
