export type Counter = Record<string, number>;

export function count(counter: Counter, key: string, amount = 1): void {
  counter[key] = (Object.hasOwn(counter, key) ? counter[key] : 0) + amount;
}

export function addCounter(total: Counter, part: Counter): void {
  for (const [key, amount] of Object.entries(part)) count(total, key, amount);
}

/** 1234567 is "1,234,567". Intl is not used, since it takes longer to start than a small corpus takes to mine. */
export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function megabytes(bytes: number): string {
  return bytes < 100_000 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
