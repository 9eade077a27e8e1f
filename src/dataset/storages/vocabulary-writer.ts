import { ByteWriter, COMMA, NEWLINE } from "../../core/bytes.js";
import type { Counter } from "../../core/counting.js";
import type { StorageOutput } from "../storage-output.js";
import type { VocabularyFile } from "../vocabulary.js";

const ENTRIES_A_PAGE = 10_000;

/** Writes vocabularies a page at a time, and passes over the pages that were written before a stop. */
export class VocabularyWriter {
  /** By file. This is what to save and restore. */
  pages: Counter = {};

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
}
