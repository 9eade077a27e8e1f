// The other ways in which people write a value in YAML.
import { homedir } from "node:os";
import { z } from "zod";
import { findName } from "../core/names.js";

function asBoolean(value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (/^(true|yes|on)$/i.test(value)) return true;
  return /^(false|no|off)$/i.test(value) ? false : value;
}

export function isOn(value: unknown): boolean {
  return asBoolean(value) === true;
}

export function isOff(value: unknown): boolean {
  return value == null || asBoolean(value) === false || (typeof value === "string" && /^none$/i.test(value));
}

/** No shell expands the paths in a config, so `~/out` would make a folder named `~`. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

/** Converts a value whose meaning is plain to what the schema wants: `Drop`, `yes`, `.inf`, one item for a list. */
export function conform(value: unknown, wrapped: z.ZodType): unknown {
  let schema = wrapped;
  while (schema instanceof z.ZodDefault || schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) {
    schema = schema.unwrap() as z.ZodType;
  }
  if (value === null || (value === Infinity && wrapped.safeParse(null).success)) return null;
  if (schema instanceof z.ZodArray) return [value].flat().map((item) => conform(item, schema.element as z.ZodType));
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (typeof value !== "string") return value;
  if (schema instanceof z.ZodUnion) return conform(value, schema.options[0] as z.ZodType);
  if (schema instanceof z.ZodEnum) return findName(value, schema.options.map(String)) ?? value;
  if (schema instanceof z.ZodBoolean) return asBoolean(value);
  if (schema instanceof z.ZodNumber && /^\d+(_\d{3})*(\.\d+)?(e-?\d+)?$/.test(value))
    return Number(value.replaceAll("_", ""));
  return value;
}
