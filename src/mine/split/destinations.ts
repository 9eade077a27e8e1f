// A sample's destination is one byte: the index of its holdout or, counting on from there, of a reason to drop it.
import { holdouts } from "../../dataset/sample.js";

export const TRAIN = holdouts.indexOf("train");
export const HELD_OUT = ["test", "val"] as const;

const COPY_REASONS = ["exact copy", "near copy", "exact copy of a held-out sample", "near copy of a held-out sample"];

export function isKept(destination: number): boolean {
  return destination < holdouts.length;
}

export function destinationOfCopy(isExact: boolean, isAcrossHoldouts: boolean): number {
  return holdouts.length + (isExact ? 0 : 1) + (isAcrossHoldouts ? 2 : 0);
}

export function isCopyOfHeldOut(destination: number): boolean {
  return destination >= destinationOfCopy(true, true);
}

/** Why a sample is dropped, unless it is kept. */
export function reasonOf(destination: number): string | undefined {
  return isKept(destination) ? undefined : COPY_REASONS[destination - holdouts.length];
}
