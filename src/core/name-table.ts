/** Numbers strings, or other keys, from 0, in the order of first use. */
export class NameTable<Name = string> {
  readonly names: Name[] = [];
  private readonly ids = new Map<Name, number>();

  constructor(names: Iterable<Name> = []) {
    for (const name of names) this.intern(name);
  }

  intern(name: Name): number {
    let id = this.ids.get(name);
    if (id === undefined) {
      id = this.names.push(name) - 1;
      this.ids.set(name, id);
    }
    return id;
  }
}
