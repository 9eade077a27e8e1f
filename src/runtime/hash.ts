import { createHash } from "node:crypto";

/** A digest of plain values, by which to tell later whether any of them has changed. */
export function hashOf(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex");
}
