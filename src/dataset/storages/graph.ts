import { wholeNumber, type Zod } from "../../core/step.js";
import type { z } from "zod";
import { DEFAULT_GRAPH, edgeKinds, kindsOf, type EdgeKind, type GraphOptions, type ProgramGraph } from "../graph.js";
import type { SampleFlow } from "../sample.js";
import { concatenate, defineStorage, type SampleForm } from "../storage.js";
import { fileIn } from "../stored-file.js";
import { writeGraphLine } from "./graph-line.js";
import type { RowWords } from "./parquet-file.js";
import { loadFile, parquetWriter } from "./parquet.js";

const [JSON_FILE, PARQUET_FILE] = ["graphs.jsonl", "graphs.parquet"];

export interface GraphRow extends ProgramGraph {
  readonly id: string;
  readonly label: string;
}

function options(zod: Zod): {
  level: z.ZodDefault<z.ZodEnum<{ node: "node"; statement: "statement" }>>;
  edges: z.ZodDefault<z.ZodNullable<z.ZodArray<z.ZodEnum<{ [Kind in EdgeKind]: Kind }>>>>;
  maxNodes: z.ZodDefault<z.ZodInt>;
  maxEdges: z.ZodDefault<z.ZodInt>;
} {
  return {
    level: zod
      .enum(["node", "statement"])
      .default(DEFAULT_GRAPH.level)
      .describe(
        "`node` has the nodes of the tree. `statement` has one for each statement or condition, with its text.",
      ),
    edges: zod
      .array(zod.enum(edgeKinds))
      .min(1)
      .nullable()
      .default(null)
      .describe("The [kinds of edge](docs/guides/graphs.md#edges) to write. By default, all that the level has."),
    maxNodes: wholeNumber(zod, 1).default(DEFAULT_GRAPH.maxNodes).describe("A sample with a larger tree is skipped."),
    maxEdges: wholeNumber(zod, 1)
      .default(DEFAULT_GRAPH.maxEdges)
      .describe("A sample with more edges of control and data flow is skipped."),
  };
}

function check(own: GraphOptions): string | undefined {
  const absent = own.edges?.find((kind) => !kindsOf(own).includes(kind));
  return absent && `the level "statement" has no "${absent}" edges. Leave those out, or set level to node.`;
}

function sampleOf({ label, ...rest }: GraphRow): { label: string; graph: ProgramGraph } {
  const graph: ProgramGraph & { id?: string } = rest;
  delete graph.id;
  return { label, graph };
}

const form: SampleForm = {
  field: "graph",
  of(sample, own) {
    const { graph, starts, ends } = (sample.flow as SampleFlow).placedGraphOf(sample, own as unknown as GraphOptions);
    const { lines } = sample;
    return {
      label: sample.label,
      graph,
      rangesAt: (node) => (node < starts.length ? [lines.range(starts[node], ends[node])] : []),
    };
  },
};

export const graph = defineStorage({
  name: "graph",
  description: "Trees with edges of control flow and data flow, as JSON, one line per sample.",
  options,
  check,
  encoder: (own) => ({ encode: (sample, out) => writeGraphLine(sample, own, out) }),
  writer: (_, output) => concatenate(output, JSON_FILE),
  resumes: true,
  needsFlow: true,
  form,
  table: {
    file: JSON_FILE,
    features: (own) => ({
      id: "string",
      label: "string",
      ...(own.level === "statement" && { level: "string" }),
      types: ["string"],
      tokens: ["string"],
      lines: ["int32"],
      edges: Object.fromEntries(kindsOf(own).map((kind) => [kind, [["int32"]] as const])),
      hasSyntaxError: "bool",
      unknownForms: "int32",
    }),
  },
  lines: { file: JSON_FILE, decoder: () => (line) => sampleOf(JSON.parse(line) as GraphRow) },
});

export const parquetGraph = defineStorage({
  name: "parquet graph",
  description: "The same graphs as typed columns, one row per sample.",
  options,
  check,
  encoder(own) {
    const descriptions: string[] = [];
    return {
      encode(sample, out) {
        const row: GraphRow = {
          id: sample.id,
          label: sample.label,
          ...(sample.flow as SampleFlow).storedGraphOf(sample, own),
        };
        out.int32(descriptions.push(JSON.stringify({ hasSyntaxError: false, unknownForms: 0, ...row })) - 1);
        out.int32(row.types.length);
      },
      dictionary: (): RowWords => ({ labels: [], tokens: [], types: [], fields: [], descriptions }),
    };
  },
  writer: (own, output) => parquetWriter(output, PARQUET_FILE, ({ graphLayout }) => graphLayout(kindsOf(own))),
  resumes: true,
  needsFlow: true,
  form,
  table: { file: PARQUET_FILE },
  async *read(folder, holdout, { level }) {
    const rows = (await loadFile()).readRows<Required<GraphRow>>(fileIn(folder, holdout, PARQUET_FILE).path);
    for await (const { hasSyntaxError, unknownForms, ...row } of rows)
      yield sampleOf({
        ...row,
        ...(level === "statement" && { level }),
        ...(hasSyntaxError && { hasSyntaxError }),
        ...(unknownForms > 0 && { unknownForms }),
      });
  },
});
