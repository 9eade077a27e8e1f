import { ByteTable, type ByteEntries } from "../../core/byte-table.js";
import { ByteWriter, COMMA, int32sOf, NEWLINE, SPACE } from "../../core/bytes.js";
import type { Counter } from "../../core/counting.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput } from "../storage-output.js";
import { defineStorage, type Chunk, type Encoder, type StoredNode, type Writer } from "../storage.js";
import { NODE_TYPES, readNodeTypes, readVocabulary, TOKENS } from "../vocabulary.js";
import { renumberInto, renumberIntoBytes, LocalWords, type Words } from "./local-words.js";
import { SavedNames } from "./saved-names.js";
import { treeForm } from "./tree-form.js";
import { VocabularyWriter } from "./vocabulary-writer.js";

const ASTS_FILE = "asts.csv";
const HEADER = "id,ast\n";
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export const csvAst = defineStorage({
  name: "csv AST",
  description: "Trees as nested ids of tokens and node types, a row a sample.",
  encoder,
  writer: (_, output) => new TreeWriter(output),
  resumes: true,
  form: treeForm,
  lines: {
    file: ASTS_FILE,
    hasHeader: true,
    async decoder(folder) {
      const [tokens, types] = await Promise.all([readVocabulary(folder, TOKENS), readNodeTypes(folder)]);
      return (line) => {
        const [label, ast] = line.split(",");
        return { label, ast: parseTree(ast, tokens, types) };
      };
    },
  },
});

/** Writes integers: a sample's label, then for each node its token, its type and the size of its subtree. */
function encoder(): Encoder<Words> {
  const words = new LocalWords();
  return {
    encode(sample, out) {
      out.int32(words.label(sample));
      for (let node = 0; node < sample.tree.nodeCount; node++) {
        out.int32(words.token(sample, node));
        out.int32(words.type(sample, node));
        out.int32(sample.tree.size[node]);
      }
    },
    dictionary: () => words.words(),
  };
}

interface TreeWriterState {
  readonly tokens: ByteEntries;
  readonly types: string[];
  readonly begun: Set<Holdout>;
  readonly pages: Counter;
}

class TreeWriter implements Writer<Words, TreeWriterState> {
  private readonly tokens = new ByteTable();
  private readonly types = new SavedNames();
  private readonly vocabularies: VocabularyWriter;
  private readonly out = new ByteWriter();
  private begun = new Set<Holdout>();

  constructor(private readonly output: StorageOutput) {
    this.vocabularies = new VocabularyWriter(output);
  }

  write(chunk: Chunk<Words>, holdout: Holdout): void {
    if (!this.begun.has(holdout)) this.out.text(HEADER);
    this.begun.add(holdout);
    this.output.append(`${holdout}/${ASTS_FILE}`, this.spell(chunk));
  }

  async finish(): Promise<void> {
    await this.vocabularies.write(TOKENS, this.tokens.count, (id, out) => this.tokens.copy(id, out));
    await this.vocabularies.writeList(NODE_TYPES, this.types.names);
  }

  save(): TreeWriterState {
    return { tokens: this.tokens.save(), types: this.types.save(), begun: this.begun, pages: this.vocabularies.pages };
  }

  restore({ tokens, types, begun, pages }: TreeWriterState): void {
    this.tokens.restore(tokens);
    this.types.restore(types);
    this.begun = begun;
    this.vocabularies.pages = pages;
  }

  private spell({ bytes, dictionary }: Chunk<Words>): Uint8Array {
    const { out } = this;
    const tokenIds = renumberIntoBytes(this.tokens, dictionary.tokens);
    const typeIds = renumberInto(this.types, dictionary.types);
    const numbers = int32sOf(bytes);
    const openUntil: number[] = [];
    for (let at = 0; at < numbers.length;) {
      out.text(dictionary.labels[numbers[at++]]);
      out.byte(COMMA);
      do {
        out.decimal(tokenIds.of(numbers[at]) + 1);
        out.byte(SPACE);
        out.decimal(typeIds.of(numbers[at + 1]) + 1);
        out.byte(OPEN_BRACE);
        openUntil.push(at + 3 * numbers[at + 2]);
        for (at += 3; openUntil.at(-1) === at; openUntil.pop()) out.byte(CLOSE_BRACE);
      } while (openUntil.length > 0);
      out.byte(NEWLINE);
    }
    return out.drain();
  }
}

function parseTree(text: string, tokens: readonly string[], types: readonly string[]): StoredNode[] {
  const nodes: StoredNode[] = [];
  const open: StoredNode[] = [];
  for (const [, token, type] of text.matchAll(/(\d+) (\d+)\{|\}/g)) {
    if (token === undefined) {
      open.pop();
      continue;
    }
    const node = { token: tokens[Number(token)], typeLabel: types[Number(type)], children: [] };
    open.at(-1)?.children.push(nodes.length);
    open.push(node);
    nodes.push(node);
  }
  return nodes;
}
