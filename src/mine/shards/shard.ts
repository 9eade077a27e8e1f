import { UsageError } from "../../core/errors.js";

const MOST_SHARDS = 10_000;

/** Number `index`, from 0, of `count`. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 0, count: 1 };

export function checkShard({ index, count }: Shard): void {
  if (!Number.isInteger(count) || count < 1 || count > MOST_SHARDS)
    throw new UsageError(`The number of shards must be from 1 to ${MOST_SHARDS}, not ${count}.`);
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new UsageError(`There is no shard ${index}/${count}: they are numbered from 0 to ${count - 1}.`);
}
