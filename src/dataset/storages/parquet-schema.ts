import type { SchemaElement } from "hyparquet-writer";
import type { Range } from "../../tree/positions.js";
import type { EdgeKind } from "../graph.js";
import type { Metadata } from "../metadata.js";

/** Those from `types` on have an item for each node, in pre-order. */
export interface ParquetRow extends Omit<Metadata, "hasSyntaxError"> {
  readonly writtenLabel: string;
  readonly hasSyntaxError: boolean;
  readonly code: string;
  readonly types: string[];
  readonly tokens: string[];
  readonly parents: number[];
  readonly starts: number[];
  readonly ends: number[];
  readonly fields: (string | null)[];
  readonly ranges?: Range[];
}

/** A field and all below it, in pre-order, as Parquet lists them. */
type Field = (name: string) => SchemaElement[];

function leaf(element: Omit<SchemaElement, "name">): Field {
  return (name) => [{ name, repetition_type: "REQUIRED", ...element }];
}

function struct(fields: Record<string, Field>): Field {
  const entries = Object.entries(fields);
  return (name) => [
    { name, repetition_type: "REQUIRED", num_children: entries.length },
    ...entries.flatMap(([key, field]) => field(key)),
  ];
}

function list(item: Field): Field {
  return (name) => [
    { name, repetition_type: "REQUIRED", converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...item("element"),
  ];
}

function nullable(field: Field): Field {
  return (name) => field(name).map((element, at) => (at === 0 ? { ...element, repetition_type: "OPTIONAL" } : element));
}

const text = leaf({ type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } });
const integer = leaf({ type: "INT32" });
const flag = leaf({ type: "BOOLEAN" });
const position = struct({ l: integer, c: integer });
const range = struct({ start: position, end: position });

const fields: Record<Exclude<keyof ParquetRow, "ranges" | "columns">, Field> = {
  id: text,
  label: text,
  writtenLabel: text,
  path: text,
  project: nullable(text),
  range,
  hasSyntaxError: flag,
  name: nullable(text),
  parameters: nullable(list(struct({ name: nullable(text), type: nullable(text) }))),
  returnType: nullable(text),
  modifiers: nullable(list(text)),
  annotations: nullable(list(text)),
  enclosing: nullable(struct({ kind: text, name: nullable(text) })),
  isConstructor: nullable(flag),
  code: text,
  types: list(text),
  tokens: list(text),
  parents: list(integer),
  starts: list(integer),
  ends: list(integer),
  fields: list(nullable(text)),
};

export interface Columns {
  readonly columns: readonly string[];
  readonly schema: SchemaElement[];
}

const columnsOf = (all: Record<string, Field>): Columns => ({
  columns: Object.keys(all),
  schema: struct(all)("sample"),
});

export function treeColumns(withRanges: boolean, carry?: readonly string[]): Columns {
  return columnsOf({
    ...fields,
    ...(withRanges && { ranges: list(range) }),
    ...(carry && { columns: struct(Object.fromEntries(carry.map((name) => [name, nullable(text)]))) }),
  });
}

export function graphColumns(kinds: readonly EdgeKind[]): Columns {
  const edges = struct(Object.fromEntries(kinds.map((kind) => [kind, list(list(integer))])));
  const ofNodes = { types: list(text), tokens: list(text), lines: list(integer) };
  return columnsOf({ id: text, label: text, ...ofNodes, edges, hasSyntaxError: flag, unknownForms: integer });
}
