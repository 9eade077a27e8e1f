import { existsSync, statSync } from "node:fs";
import type { Settings } from "./settings/types.js";

/** The user's plugins, grammars and adapters. Editing one changes the dataset, though the settings stay the same. */
export function usersFiles({ plugins, parser }: Settings): string[] {
  return [...plugins, ...Object.values(parser).flat()].filter(
    (value): value is string => typeof value === "string" && existsSync(value) && statSync(value).isFile(),
  );
}
