import { ByteWriter, COMMA, NEWLINE } from "../../core/bytes.js";
import type { Counter } from "../../core/counting.js";
import { NameTable } from "../../core/name-table.js";
import type { StorageOutput } from "../storage-output.js";
import type { VocabularyFile } from "../vocabulary.js";

const ENTRIES_A_PAGE = 10_000;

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

export interface SavedVocabularies {
  readonly types: string[];
  readonly pages: Counter;
}

/** Writes vocabularies a page at a time, and passes over the pages that were written before a stop. */
export class VocabularyWriter {
  /** The node types of the whole dataset. */
  readonly types = new SavedNames();
  /** How many have been written of each file. */
  private pages: Counter = {};

  constructor(private readonly output: StorageOutput) {}

  /** `spell` writes an entry, escaped. Places count from 0, and ids from 1. */
  async write(file: VocabularyFile, count: number, spell: (place: number, out: ByteWriter) => void): Promise<void> {
    const out = new ByteWriter();
    const pageCount = Math.max(1, Math.ceil(count / ENTRIES_A_PAGE));
    for (let page = this.pages[file.name] ?? 0; page < pageCount; page++) {
      if (page === 0) out.text(`id,${file.column}\n`);
      const end = Math.min((page + 1) * ENTRIES_A_PAGE, count);
      for (let place = page * ENTRIES_A_PAGE; place < end; place++) {
        out.decimal(place + 1);
        out.byte(COMMA);
        spell(place, out);
        out.byte(NEWLINE);
      }
      this.output.append(file.name, out.drain());
      this.pages[file.name] = page + 1;
      await this.output.checkpoint();
    }
  }

  writeList(file: VocabularyFile, entries: readonly string[]): Promise<void> {
    return this.write(file, entries.length, (place, out) => out.text(entries[place]));
  }

  save(): SavedVocabularies {
    return { types: this.types.save(), pages: this.pages };
  }

  restore({ types, pages }: SavedVocabularies): void {
    this.types.restore(types);
    this.pages = pages;
  }
}
