import { ByteWriter, COMMA, int32sOf, NEWLINE, SPACE } from "../../core/bytes.js";
import { NameTable } from "../../core/name-table.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput } from "../staged-files.js";
import { defineStorage, type Chunk, type Encoder, type StoredNode, type Writer } from "../storage.js";
import { appendRows } from "../text-files.js";
import { NODE_TYPES, readNodeTypes, readVocabulary, TOKENS, writeVocabulary } from "../vocabulary.js";
import { into, LocalWords, type Words } from "./local-words.js";

const ASTS_FILE = "asts.csv";
const HEADER = ["id", "ast"];
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export const csvAst = defineStorage({
  name: "csv AST",
  description: "Trees as nested ids of tokens and node types, a row a sample.",
  encoder,
  writer: (_, output) => new TreeWriter(output),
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

class TreeWriter implements Writer<Words> {
  private readonly tokens = new NameTable();
  private readonly types = new NameTable();
  private readonly begun = new Set<Holdout>();
  private readonly out = new ByteWriter();

  constructor(private readonly output: StorageOutput) {}

  async write(chunk: Chunk<Words>, holdout: Holdout): Promise<void> {
    const path = `${holdout}/${ASTS_FILE}`;
    if (!this.begun.has(holdout)) await appendRows(this.output, path, [HEADER]);
    this.begun.add(holdout);
    this.output.append(path, this.spell(chunk));
  }

  async finish(): Promise<void> {
    await writeVocabulary(this.output, TOKENS, this.tokens.names);
    await writeVocabulary(this.output, NODE_TYPES, this.types.names);
  }

  private spell({ bytes, dictionary }: Chunk<Words>): Uint8Array {
    const { out } = this;
    const tokenIds = into(this.tokens, dictionary.tokens);
    const typeIds = into(this.types, dictionary.types);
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
