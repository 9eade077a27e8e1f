/** A run's warnings, each reported once. */
export class Warnings implements Iterable<string> {
  private readonly told = new Set<string>();

  constructor(private readonly onWarning?: (message: string) => void) {}

  readonly warn = (warning: string): void => {
    if (!this.told.has(warning)) this.onWarning?.(warning);
    this.told.add(warning);
  };

  [Symbol.iterator](): Iterator<string> {
    return this.told.values();
  }
}
