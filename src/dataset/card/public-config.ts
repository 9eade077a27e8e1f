// A card is made to be published, so its copy of the config names no folder of the machine that mined it.
import { win32 } from "node:path";

/** These say where and how fast a run was, and not what it gave. */
const OF_THE_RUN = new Set(["outputDir", "numOfThreads", "slurm", "collectMetadata"]);
/** Patterns start with a slash to mean the top of the input. */
const PATTERNS = new Set(["include", "exclude"]);
const FILES = new Set(["input", "plugins"]);

/** One that is absolute, or that leaves the working directory. */
const OUTSIDE = String.raw`(?:[/\\]|~|\.\.[/\\]|[A-Za-z]:[/\\]|file:)`;
const WHOLE_PATH = new RegExp(`^${OUTSIDE}`);
const PATH_IN_COMMAND = new RegExp(String.raw`(?<=["'])${OUTSIDE}[^"']*(?=["'])|(?<=[\s=:;])${OUTSIDE}[^\s:;]*`, "g");

/** Windows' rules know both kinds of slash. */
const lastName = (path: string): string => win32.basename(path) || path;

export function publicConfig(config: object): object {
  const entries = Object.entries(config).filter(([key]) => !OF_THE_RUN.has(key));
  return Object.fromEntries(
    entries.map(([key, value]) => [key, PATTERNS.has(key) ? value : withoutFolders(value, FILES.has(key))]),
  );
}

function withoutFolders(value: unknown, isPath: boolean): unknown {
  if (typeof value === "string")
    return isPath || WHOLE_PATH.test(value) ? lastName(value) : value.replace(PATH_IN_COMMAND, lastName);
  if (Array.isArray(value)) return value.map((item) => withoutFolders(item, isPath));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, withoutFolders(own, key === "path")]));
}
