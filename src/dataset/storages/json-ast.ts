import { COMMA, Pieces, type ByteWriter } from "../../core/bytes.js";
import type { Position } from "../../tree/positions.js";
import { RANGE } from "../card/features.js";
import { concatenate, defineStorage, type Encoder, type StoredSample } from "../storage.js";
import { treeForm } from "./tree-form.js";

const ASTS_FILE = "asts.jsonl";

export const jsonAst = defineStorage({
  name: "json AST",
  description: "Trees as JSON, one line per sample.",
  options: (z) => ({
    withPaths: z.boolean().default(false).describe("Adds the source file's `path` to each line."),
    withRanges: z.boolean().default(false).describe("Adds a `range` to each node."),
    // Without a default, which would change the key of each run in a stored study, and so train it again.
    withFields: z.boolean().optional().describe("Adds a `field` to each node that has a role in its parent."),
  }),
  encoder: ({ withPaths, withRanges, withFields }) => encoder(withPaths, withRanges, withFields),
  writer: (_, output) => concatenate(output, ASTS_FILE),
  resumes: true,
  form: treeForm,
  table: {
    file: ASTS_FILE,
    features: ({ withPaths, withRanges, withFields }) => ({
      label: "string",
      ...(withPaths && { path: "string" }),
      ast: [
        {
          token: "string",
          typeLabel: "string",
          children: ["int32"],
          ...(withFields && { field: "string" }),
          ...(withRanges && { range: RANGE }),
        },
      ],
    }),
  },
  lines: { file: ASTS_FILE, decoder: () => (line) => JSON.parse(line) as StoredSample },
});

const [RANGE_START, RANGE_END, COLUMN, RANGE_CLOSE] = [0, 1, 2, 3];
const rangeSyntax = new Pieces((id) => [',"range":{"start":{"l":', '},"end":{"l":', ',"c":', "}}"][id]);
const CLOSE_BRACKET = 0x5d;
const CLOSE_BRACE = 0x7d;

function encoder(withPaths: boolean, withRanges: boolean, withFields = false): Encoder<null> {
  // Made for the first sample: the rest of the chunk has the same parser and token table.
  let tokenPieces: Pieces | undefined;
  let typePieces: Pieces | undefined;
  let fieldPieces: Pieces | undefined;
  return {
    encode({ label, path, tree, tokens, lines }, out) {
      const { type, field, size, nodeCount, names } = tree;
      tokenPieces ??= new Pieces((id) => `{"token":${JSON.stringify(tokens.text(id))}`);
      typePieces ??= new Pieces((id) => `,"typeLabel":${JSON.stringify(names.types.names[id])},"children":[`);
      fieldPieces ??= new Pieces((id) => `,"field":${JSON.stringify(names.fields.names[id])}`);

      out.text(`{"label":${JSON.stringify(label)},${withPaths ? `"path":${JSON.stringify(path)},` : ""}"ast":[`);
      for (let node = 0; node < nodeCount; node++) {
        if (node > 0) out.byte(COMMA);
        out.piece(tokenPieces, tokens.idOf(tree, node));
        out.piece(typePieces, type[node]);
        for (let child = node + 1; child < node + size[node]; child += size[child]) {
          if (child > node + 1) out.byte(COMMA);
          out.decimal(child);
        }
        out.byte(CLOSE_BRACKET);
        if (withFields && node > 0 && field[node] > 0) out.piece(fieldPieces, field[node]);
        if (withRanges) {
          writePosition(RANGE_START, lines.position(tree.start[node]), out);
          writePosition(RANGE_END, lines.position(tree.end[node]), out);
          out.piece(rangeSyntax, RANGE_CLOSE);
        }
        out.byte(CLOSE_BRACE);
      }
      out.text("]}\n");
    },
  };
}

function writePosition(opening: number, { l, c }: Position, out: ByteWriter): void {
  out.piece(rangeSyntax, opening);
  out.decimal(l);
  out.piece(rangeSyntax, COLUMN);
  out.decimal(c);
}
