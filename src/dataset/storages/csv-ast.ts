import { ByteTable, type ByteEntries } from "../../core/byte-table.js";
import { ByteWriter, COMMA, int32sOf, NEWLINE, SPACE } from "../../core/bytes.js";
import type { NameTable } from "../../core/name-table.js";
import type { Holdout } from "../sample.js";
import type { StorageOutput } from "../storage-output.js";
import { defineStorage, type Chunk, type Encoder, type StoredNode, type Writer } from "../storage.js";
import { NODE_TYPES, readNodeTypes, readVocabulary, TOKENS, Renumbering } from "../vocabulary.js";
import { renumberInto, LocalWords, type Words } from "./local-words.js";
import { treeForm } from "./tree-form.js";
import { VocabularyWriter, type SavedVocabularies } from "./vocabulary-writer.js";

const ASTS_FILE = "asts.csv";
const HEADER = "id,ast\n";
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export const csvAst = defineStorage({
  name: "csv AST",
  description: "Trees as nested ids of tokens and node types, one row per sample.",
  encoder,
  writer: (_, output) => writer(output),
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

interface TreeWriterState extends SavedVocabularies {
  readonly tokens: ByteEntries;
  readonly begun: Set<Holdout>;
}

function writer(output: StorageOutput): Writer<Words, TreeWriterState> {
  const tokens = new ByteTable();
  const vocabularies = new VocabularyWriter(output);
  const out = new ByteWriter();
  let begun = new Set<Holdout>();
  return {
    write(chunk, holdout) {
      if (!begun.has(holdout)) out.text(HEADER);
      begun.add(holdout);
      writeTrees(chunk, tokens, vocabularies.types, out);
      output.append(`${holdout}/${ASTS_FILE}`, out.drain());
    },
    async finish() {
      await vocabularies.write(TOKENS, tokens.count, (id, page) => tokens.copy(id, page));
      await vocabularies.writeList(NODE_TYPES, vocabularies.types.names);
    },
    save: () => ({ ...vocabularies.save(), tokens: tokens.save(), begun }),
    restore(saved) {
      vocabularies.restore(saved);
      tokens.restore(saved.tokens);
      begun = saved.begun;
    },
  };
}

function writeTrees({ bytes, dictionary }: Chunk<Words>, tokens: ByteTable, types: NameTable, out: ByteWriter): void {
  const utf8 = new ByteWriter();
  const tokenIds = new Renumbering((id) => {
    utf8.length = 0;
    utf8.text(dictionary.tokens[id]);
    return tokens.intern(utf8.bytes, 0, utf8.length);
  });
  const typeIds = renumberInto(types, dictionary.types);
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
