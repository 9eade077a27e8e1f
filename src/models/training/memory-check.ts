import { totalmem } from "node:os";
import { grouped } from "../../core/counting.js";
import { UsageError } from "../../core/errors.js";

export function checkFitsInMemory(parameters: number, bytesEach: number): void {
  if (parameters * bytesEach <= totalmem()) return;
  throw new UsageError(
    `The model's ${grouped(parameters)} parameters do not fit in this machine's memory. Pass --size small, or lower maxWords or maxLabels.`,
  );
}
