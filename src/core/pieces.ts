/** Consecutive pieces of up to `size` items. */
export function* piecesOf<List extends { length: number; slice(from: number, to: number): List }>(
  list: List,
  size: number,
): Generator<List> {
  for (let from = 0; from < list.length; from += size) yield list.slice(from, from + size);
}

/** Yields what `start` gives for each item, in order, having started up to `count` more. Those may fail unnoticed. */
export function* startedAhead<Item, Started>(
  items: Iterable<Item>,
  count: number,
  start: (item: Item) => Started,
): Generator<Started> {
  const started: Started[] = [];
  for (const item of items) {
    const own = start(item);
    if (own instanceof Promise) own.catch(() => undefined);
    if (started.push(own) > count) yield started.shift() as Started;
  }
  yield* started;
}
