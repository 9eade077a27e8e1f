import { NameTable } from "../../core/name-table.js";
import { escapeToken } from "../../tree/escape.js";
import type { Sample } from "../sample.js";
import { Renumbering } from "../vocabulary.js";

export interface Words {
  readonly labels: readonly string[];
  readonly tokens: readonly string[];
  /** Escaped. */
  readonly types: readonly string[];
}

/** Numbers the labels, tokens and node types of one chunk, whose samples all have one parser and token table. */
export class LocalWords {
  private readonly labels: string[] = [];
  private readonly tokens = new NameTable();
  private readonly types = new NameTable();
  private tokenIds?: Renumbering;
  private typeIds?: Renumbering;

  label({ label }: Sample): number {
    return this.labels.push(label) - 1;
  }

  token({ tokens, tree }: Sample, node: number): number {
    this.tokenIds ??= new Renumbering((id) => this.tokens.intern(tokens.text(id)));
    return this.tokenIds.of(tokens.idOf(tree, node));
  }

  type({ tree }: Sample, node: number): number {
    this.typeIds ??= new Renumbering((type) => this.types.intern(escapeToken(tree.names.types.names[type])));
    return this.typeIds.of(tree.type[node]);
  }

  words(): Words {
    return { labels: this.labels, tokens: this.tokens.names, types: this.types.names };
  }
}

/** From a chunk's numbers to those of the whole dataset. */
export function renumberInto(vocabulary: NameTable, local: readonly string[]): Renumbering {
  return new Renumbering((id) => vocabulary.intern(local[id]));
}
