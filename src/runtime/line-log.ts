import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** JSON lines that are on disk as soon as they are added. An older file stays until the first. */
export class LineLog {
  private descriptor: number | undefined;

  constructor(readonly file: string) {}

  add(value: unknown): void {
    writeFileSync(this.open(), `${JSON.stringify(value)}\n`);
  }

  open(): number {
    if (this.descriptor === undefined) mkdirSync(dirname(this.file), { recursive: true });
    return (this.descriptor ??= openSync(this.file, "w"));
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
