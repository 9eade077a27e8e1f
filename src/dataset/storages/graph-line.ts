// Writes a graph as one line of JSON. Where its nodes are those of the tree, each type and token is quoted only once.
import { COMMA, NEWLINE, Pieces, putDecimal, type ByteWriter } from "../../core/bytes.js";
import { oncePer } from "../../core/memo.js";
import type { TokenTable } from "../../tree/token-table.js";
import { EMPTY_TOKEN, type NodeNames } from "../../tree/tree.js";
import { edgeKinds, ENTRY_TYPE, EXIT_TYPE, type GraphOptions, type ProgramGraph } from "../graph.js";
import type { Sample, SampleFlow } from "../sample.js";
import { jsonLine } from "./json-line.js";

const typeItems = oncePer(({ types }: NodeNames) => new Pieces((id) => `${jsonLine(types.names[id])},`));
const tokenItems = oncePer((tokens: TokenTable) => new Pieces((id) => `${jsonLine(tokens.text(id))},`));
const edgeHeads = new Pieces((id) => `"${edgeKinds[id]}":[[`);

const [AFTER_TYPES, AFTER_TOKENS, AFTER_LINES, AFTER_SOURCES, AFTER_TARGETS, END] = [0, 1, 2, 3, 4, 5];
const SYNTAX = [
  `"${ENTRY_TYPE}","${EXIT_TYPE}"],"tokens":[`,
  `"${EMPTY_TOKEN}","${EMPTY_TOKEN}"],"lines":[`,
  '],"edges":{',
  "],[",
  "]]",
  "}",
];
const syntax = new Pieces((id) => SYNTAX[id]);

/** Ten digits and a comma. */
const BYTES_A_NUMBER = 11;

export function writeGraphLine(sample: Sample, options: GraphOptions, out: ByteWriter): void {
  const { id, label } = sample;
  const flow = sample.flow as SampleFlow;
  if (options.level === "statement") {
    out.text(jsonLine({ id, label, ...flow.storedGraphOf(sample, options) }));
  } else {
    const graph = flow.storedStructureOf(sample, options);
    out.text(`{"id":${jsonLine(id)},"label":${jsonLine(label)},"types":[`);
    writeNodes(sample, out);
    writeNumbers(graph.lines, out);
    out.piece(syntax, AFTER_LINES);
    writeEdges(graph.edges, out);
    out.piece(syntax, END);
    if (graph.hasSyntaxError) out.text(',"hasSyntaxError":true');
    if (graph.unknownForms) out.text(`,"unknownForms":${graph.unknownForms}`);
    out.piece(syntax, END);
  }
  out.byte(NEWLINE);
}

function writeNodes({ tree, tokens }: Sample, out: ByteWriter): void {
  const ofTypes = typeItems(tree.names);
  for (let node = 0; node < tree.nodeCount; node++) out.piece(ofTypes, tree.type[node]);
  out.piece(syntax, AFTER_TYPES);
  const ofTokens = tokenItems(tokens);
  for (let node = 0; node < tree.nodeCount; node++) out.piece(ofTokens, tokens.idOf(tree, node));
  out.piece(syntax, AFTER_TOKENS);
}

function writeEdges(edges: ProgramGraph["edges"], out: ByteWriter): void {
  for (let kind = 0, count = 0; kind < edgeKinds.length; kind++) {
    const ends = edges[edgeKinds[kind]];
    if (!ends) continue;
    if (count++ > 0) out.byte(COMMA);
    out.piece(edgeHeads, kind);
    writeNumbers(ends[0], out);
    out.piece(syntax, AFTER_SOURCES);
    writeNumbers(ends[1], out);
    out.piece(syntax, AFTER_TARGETS);
  }
}

function writeNumbers(numbers: readonly number[], out: ByteWriter): void {
  out.reserve(BYTES_A_NUMBER * numbers.length);
  const { view } = out;
  let { length } = out;
  for (let at = 0; at < numbers.length; at++) {
    if (at > 0) view.setUint8(length++, COMMA);
    length = putDecimal(view, length, numbers[at]);
  }
  out.length = length;
}
