import { existsSync, statSync } from "node:fs";
import type { Settings } from "./settings/types.js";

/** Plugins, grammars and adapters: an edit to one changes the trees, though the settings stay the same. */
export function usersFiles({ plugins, parser }: Settings): string[] {
  return [...plugins, ...Object.values(parser).flat()].filter(
    (value): value is string => typeof value === "string" && existsSync(value) && statSync(value).isFile(),
  );
}
