import { expect, test } from "vitest";
import { ByteWriter } from "../../src/core/bytes.js";
import { GraphLineWriter } from "../../src/dataset/storages/graph-line.js";
import { jsonLine } from "../../src/dataset/storages/json-line.js";

const ODD = ["", 'a "b" \\', "line\nend\u2028\x85", "é😀", "\ud800", "x".repeat(5000), ""];

test("a graph's line is its JSON, whatever its strings and its optional keys", () => {
  const nodes = { types: ODD, tokens: ODD.toReversed(), lines: [1, 9, 10, 9999, 10_000, 123_456_789, 2] };
  const edges = {
    child: [
      [0, 0],
      [1, 6],
    ],
    flow: [[], []],
  };
  const graphs = [
    { ...nodes, edges },
    { level: "statement", ...nodes, edges: {}, hasSyntaxError: true },
    { ...nodes, edges, unknownForms: 2 },
    { types: [], tokens: [], lines: [], edges, hasSyntaxError: true, unknownForms: 1 },
  ];
  const [writer, out] = [new GraphLineWriter(), new ByteWriter()];
  for (const [at, graph] of graphs.entries()) {
    const [id, label] = [ODD[at + 1], ODD[at]];
    writer.write(id, label, graph as never, out);
    expect(out.drain().toString()).toBe(`${jsonLine({ id, label, ...graph })}\n`);
  }
});
