import { resolve } from "node:path";
import envPaths from "env-paths";

/** Where `treemill setup` puts what it builds. */
export function cacheFolder(): string {
  return resolve(process.env.TREEMILL_CACHE || envPaths("treemill", { suffix: "" }).cache);
}
