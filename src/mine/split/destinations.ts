import { holdouts } from "../../dataset/sample.js";

/** What becomes of a sample: the number of its holdout, or of one of these reasons after them. */
const COPY_REASONS = [
  "exact copy",
  "near copy",
  "exact copy of a held-out sample",
  "near copy of a held-out sample",
] as const;

export function isKept(destination: number): boolean {
  return destination < holdouts.length;
}

export function destinationOfCopy(isExact: boolean, isAcrossHoldouts: boolean): number {
  return holdouts.length + (isExact ? 0 : 1) + (isAcrossHoldouts ? 2 : 0);
}

export function isExactCopy(destination: number): boolean {
  return reasonOf(destination).startsWith("exact");
}

export function reasonOf(destination: number): (typeof COPY_REASONS)[number] {
  return COPY_REASONS[destination - holdouts.length];
}
