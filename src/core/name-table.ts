/** Numbers strings from 0, in the order of first use. */
export class NameTable {
  readonly names: string[] = [];
  private readonly ids = new Map<string, number>();

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.intern(name);
  }

  intern(name: string): number {
    let id = this.ids.get(name);
    if (id === undefined) {
      id = this.names.push(name) - 1;
      this.ids.set(name, id);
    }
    return id;
  }
}
