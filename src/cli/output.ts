import { join } from "node:path";
import { setImmediate } from "node:timers/promises";

let isReaderGone = false;

/** A reader such as `head` may stop early, which is no failure. */
export function tolerateClosedOutput(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    isReaderGone = true;
  });
}

/** Stops asking for items once nobody reads them. */
export async function printEach<Item>(items: AsyncIterable<Item>, write: (item: Item) => void): Promise<void> {
  for await (const item of items) {
    write(item);
    // The stream reports its errors in a later turn.
    await setImmediate();
    if (isReaderGone) break;
  }
}

/** A result goes to standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown, indent = 2): void {
  process.stdout.write(`${JSON.stringify(value, null, indent)}\n`);
}

/** Progress and messages go to standard error. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  say(`warning: ${text}`);
}

/** File names and source text must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A score from 0 to 100. */
export function figure(value: number | null | undefined): string {
  return value?.toFixed(1) ?? "-";
}

export function sayWhereReportIs(folder: string | undefined): void {
  say(
    folder === undefined
      ? "With -o FOLDER, this writes a report page too."
      : `The report is ${join(folder, "report.html")}`,
  );
}
