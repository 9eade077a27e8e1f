import { applyOverrides, type Override } from "../../config/overrides.js";
import { readConfig } from "../../config/read-config.js";
import { looseName } from "../../core/names.js";
import { resolveConfig, resolveSettings } from "./resolve.js";
import { parserShape } from "./schema.js";
import type { Config, Settings } from "./types.js";

/** Reads and checks a YAML config. Without a file, the overrides are the whole config. */
export async function loadConfig(file: string | undefined, overrides: readonly Override[] = []): Promise<Config> {
  return resolveConfig(...(await readConfig(file, overrides)));
}

export async function loadSettings(file: string | undefined, overrides: readonly Override[] = []): Promise<Settings> {
  return resolveSettings(...(await readConfig(file, overrides)));
}

/** Checks settings that were stored in `origin`, with the overrides applied. */
export function overrideSettings(
  stored: Omit<Settings, "gzip">,
  overrides: readonly Override[],
  origin: string,
): Promise<Settings> {
  const written: Record<string, unknown> = { ...structuredClone(stored) };
  // One parser's own options are unknown keys to another.
  if (overrides.some(({ key, value }) => looseName(key) === "parser.name" && value !== stored.parser.name)) {
    written.parser = Object.fromEntries(Object.entries(stored.parser).filter(([key]) => key in parserShape));
  }
  const locate = applyOverrides(written, overrides, () => origin);
  return resolveSettings(written, locate);
}
