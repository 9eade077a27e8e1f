import { NameTable } from "../../core/name-table.js";

/** A small vocabulary, such as that of node types, that is saved at each checkpoint. A large one is a ByteTable. */
export class SavedNames<Name = string> extends NameTable<Name> {
  private savedCount = 0;

  /** The names that are new since the last call. */
  save(): Name[] {
    const added = this.names.slice(this.savedCount);
    this.savedCount = this.names.length;
    return added;
  }

  restore(names: readonly Name[]): void {
    for (const name of names) this.intern(name);
    this.savedCount = this.names.length;
  }
}
