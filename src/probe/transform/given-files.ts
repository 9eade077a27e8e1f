import type { CodeReader } from "../../languages/code-reader.js";
import type { Language } from "../../languages/language.js";
import { ANY_WORD, NameIndex, recordUnparsed, recordWords, type GivenFile } from "../../transform/name-index.js";

/** An index of names for each language, over the files that were given together. */
export class GivenFiles {
  private readonly indexes = new Map<string, NameIndex>();

  constructor(private readonly reader: CodeReader) {}

  /** Records what a file does with the names of `language`. Without `isParsed`, only its words are read. */
  async add(path: string, text: string, language: Language, isParsed: boolean): Promise<void> {
    const rules = (await language.renaming?.())?.default;
    if (!this.indexes.has(language.name)) this.indexes.set(language.name, new NameIndex());
    const recorder = (this.indexes.get(language.name) as NameIndex).recorder(path);
    const code = isParsed ? await this.reader.tryRead(text, language) : undefined;
    recordWords(text, ANY_WORD, recorder);
    if (!code) recordUnparsed(text, recorder);
    rules?.recordUses(recorder, text, code);
  }

  find(path: string, language: Language): GivenFile | undefined {
    const index = this.indexes.get(language.name);
    return index && { path, index };
  }
}
