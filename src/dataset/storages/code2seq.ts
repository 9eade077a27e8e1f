import { ByteWriter, COMMA, copyWords, NEWLINE, Pieces, SPACE } from "../../core/bytes.js";
import { withRoom } from "../../core/int-arrays.js";
import { escapeToken } from "../../tree/escape.js";
import type { NodeNames } from "../../tree/tree.js";
import type { Sample } from "../sample.js";
import type { StorageOutput } from "../storage-output.js";
import { defineStorage, type Encoder, type EncoderContext, type Writer } from "../storage.js";
import { NODE_TYPES, readNodeTypes } from "../vocabulary.js";
import { renumberInto } from "./local-words.js";
import { contextDecoder, PATH_CONTEXTS_FILE, spellPath } from "./path-lines.js";
import {
  contextsForm,
  findContexts,
  pathAliases,
  pathOptions,
  tokensBeside,
  type PathOptions,
} from "./path-storage.js";
import { renumberPaths } from "./renumber-paths.js";
import { VocabularyWriter, type SavedVocabularies } from "./vocabulary-writer.js";

/**
 * A chunk's node types, in the order of their numbers. Those that the parser declared have their final numbers, so a
 * chunk that has no others (compression makes them) is written as it is.
 */
interface TypeNumbers {
  readonly types: readonly string[];
  readonly declared: number;
}

interface Code2SeqOptions extends PathOptions {
  readonly nodesToNumbers: boolean;
}

export const code2seq = defineStorage({
  name: "code2seq",
  description: "Path contexts with their tokens and node types, one line per sample.",
  options: (z) => ({
    ...pathOptions(z),
    nodesToNumbers: z.boolean().default(true).describe("Writes node types as numbers, listed in `node_types.csv`."),
  }),
  aliases: { ...pathAliases, nodesToNumber: "nodesToNumbers" },
  encoder: (options, context) => new ContextEncoder(options, context),
  writer: ({ nodesToNumbers }, output) => writer(output, nodesToNumbers),
  resumes: true,
  form: contextsForm(),
  lines: {
    file: PATH_CONTEXTS_FILE,
    async decoder(folder, { nodesToNumbers }) {
      const types = nodesToNumbers ? await readNodeTypes(folder) : null;
      return contextDecoder((start, path, end) => ({
        start,
        path: types ? spellPath(path, types) : path.split("|").map(decodeURIComponent),
        end,
      }));
    },
  },
});

// Four numbers a node: where its type's piece starts, its length, and the same for its token.
let nodePieces: Int32Array = new Int32Array(4096);
let leafIds: Int32Array = new Int32Array(1024);
let descent: Int32Array = new Int32Array(1024);

class ContextEncoder implements Encoder<TypeNumbers> {
  private names: NodeNames | null = null;
  private contexts: Int32Array = new Int32Array();
  private readonly extraTypes: string[] = [];
  /** Each ends in `|`. */
  private readonly typePieces = new Pieces((type) => `${this.spell(type)}|`);

  constructor(
    private readonly options: Code2SeqOptions,
    private readonly context: EncoderContext,
  ) {}

  encode(sample: Sample, out: ByteWriter): void {
    const contexts = (this.contexts = findContexts(sample, this.options, this.context));
    this.names = sample.tree.names;
    const { parent, nodeCount } = sample.tree;
    const longestPath = this.preparePieces(sample) * Math.min(this.options.length ?? Infinity, nodeCount);
    out.text(sample.label);
    writeContexts(contexts, parent, this.typePieces.pool.view, sample.tokens.pieces.pool.view, longestPath, out);
    out.byte(NEWLINE);
  }

  otherTokens(sample: Sample): string[] {
    return tokensBeside(this.contexts, sample, leafIds);
  }

  dictionary(): TypeNumbers {
    const declared = this.names?.types.names.slice(0, this.names.declaredTypes) ?? [];
    return { types: declared.concat(this.extraTypes), declared: declared.length };
  }

  private spell(type: number): string {
    const { types, declaredTypes } = this.names as NodeNames;
    if (!this.options.nodesToNumbers) return escapeToken(types.names[type]);
    return String(type < declaredTypes ? type + 1 : declaredTypes + this.extraTypes.push(types.names[type]));
  }

  /** Fills `nodePieces`, and returns the length of the longest type. */
  private preparePieces({ tree, tokens }: Sample): number {
    const { typePieces } = this;
    const { type, size, nodeCount } = tree;
    const pieces = (nodePieces = withRoom(nodePieces, 4 * nodeCount));
    descent = withRoom(descent, nodeCount);
    const ids = (leafIds = withRoom(leafIds, nodeCount));
    let longestType = 0;
    for (let node = 0; node < nodeCount; node++) {
      const typeLength = typePieces.prepare(type[node]);
      pieces[4 * node] = typePieces.starts[type[node]];
      pieces[4 * node + 1] = typeLength;
      longestType = Math.max(longestType, typeLength);
      if (size[node] > 1) continue;
      const token = (ids[node] = tokens.idOf(tree, node));
      pieces[4 * node + 3] = tokens.pieces.prepare(token);
      pieces[4 * node + 2] = tokens.pieces.starts[token];
    }
    return longestType;
  }
}

function writeContexts(
  contexts: Int32Array,
  parent: Int32Array,
  types: DataView,
  tokens: DataView,
  longestPath: number,
  out: ByteWriter,
): void {
  const pieces = nodePieces;
  const below = descent;
  for (let context = 0; context < contexts.length; context += 3) {
    const left = contexts[context];
    const top = contexts[context + 1];
    const right = contexts[context + 2];
    out.reserve(pieces[4 * left + 3] + longestPath + pieces[4 * right + 3] + 2);
    const { view } = out;
    let at = out.length;
    view.setUint8(at++, SPACE);
    at = copyWords(tokens, pieces[4 * left + 2], pieces[4 * left + 3], view, at);
    view.setUint8(at++, COMMA);
    for (let node = left; ; node = parent[node]) {
      at = copyWords(types, pieces[4 * node], pieces[4 * node + 1], view, at);
      if (node === top) break;
    }
    let depth = 0;
    for (let node = right; node !== top; node = parent[node]) below[depth++] = node;
    while (depth > 0) {
      const node = below[--depth];
      at = copyWords(types, pieces[4 * node], pieces[4 * node + 1], view, at);
    }
    view.setUint8(at - 1, COMMA);
    out.length = copyWords(tokens, pieces[4 * right + 2], pieces[4 * right + 3], view, at);
  }
}

function writer(output: StorageOutput, nodesToNumbers: boolean): Writer<TypeNumbers, SavedVocabularies> {
  const vocabularies = new VocabularyWriter(output);
  const known = vocabularies.types;
  const renumbered = new ByteWriter();
  return {
    write(chunk, holdout) {
      const { types, declared } = chunk.dictionary;
      for (let type = known.names.length; type < declared; type++) known.intern(types[type]);
      const isFinal = types.length === declared;
      if (!isFinal) renumberPaths(chunk, renumberInto(known, types), renumbered);
      return output.appendChunk(`${holdout}/${PATH_CONTEXTS_FILE}`, isFinal ? chunk.bytes : renumbered.drain());
    },
    async finish() {
      if (nodesToNumbers) await vocabularies.writeList(NODE_TYPES, known.names.map(escapeToken));
    },
    save: () => vocabularies.save(),
    restore: (saved) => vocabularies.restore(saved),
  };
}
