import { SkipError } from "../../core/errors.js";
import type { NameTable } from "../../core/name-table.js";
import { NO_PARENT, NO_PLACE } from "../../tree/assemble.js";
import { NO_TOKEN, SOURCE_TOKEN, type NodeNames } from "../../tree/tree.js";
import { PARSER_FAILED, type ParseResult, type SyntaxProblem } from "../parser.js";
import { assembleOrRefuse, malformed, type ParserAnswer } from "./answers.js";
import { offsetMap, type OffsetUnit } from "./offsets.js";

const REASONS = ["syntax error", "too deep", PARSER_FAILED];

/** Reads one answer of the fast mode. Throws a SkipError for a refusal, and a ProtocolError for anything unsound. */
export function readColumns(answer: ParserAnswer, text: string, names: NodeNames, unit: OffsetUnit): ParseResult {
  if (typeof answer.error === "string") {
    const reason = REASONS.find((known) => known === answer.reason) ?? REASONS[0];
    throw new SkipError(reason, answer.error.slice(0, 1000));
  }
  const typeColumn = unpack(answer.type);
  const count = typeColumn.length;
  if (count === 0) throw malformed('"type" is not a list with a root in it');

  /** Checks that a column has `count` integers in range, and translates those from 0 up through `map`. */
  function column(key: string, least: number, most: number, map: Int32Array | null): Int32Array {
    const list = key === "type" ? typeColumn : unpack(answer[key]);
    if (list.length !== count) throw malformed(`"${key}" is not a list of ${count} numbers`);
    const values = list instanceof Int32Array ? list : new Int32Array(count);
    for (let node = 0; node < count; node++) {
      const value = list[node];
      if (typeof value !== "number" || (value | 0) !== value || value < least || value > most) {
        throw malformed(`${key}[${node}] is ${JSON.stringify(value)}, outside ${least} to ${most}`);
      }
      values[node] = map && value >= 0 ? map[value] : value;
    }
    return values;
  }

  const offsets = offsetMap(text, unit);
  const lastOffset = offsets ? offsets.length - 1 : text.length;
  const types = internAll(answer.types, "types", names.types);
  const fields = internAll(answer.fields ?? [""], "fields", names.fields);
  const nodes = {
    type: column("type", 0, types.length - 1, types),
    field: answer.field ? column("field", 0, fields.length - 1, fields) : new Int32Array(count),
    parent: column("parent", NO_PARENT, count - 1, null),
    start: column("start", NO_PLACE, lastOffset, offsets),
    end: column("end", NO_PLACE, lastOffset, offsets),
    token: tokenColumn(unpack(answer.token), count),
  };
  if (nodes.parent[0] !== NO_PARENT) throw malformed("node 0 is not the root");
  checkRanges(nodes.start, nodes.end);
  const { tree, indexOf } = assembleOrRefuse(text, names, nodes, true);
  return { tree, problems: readProblems(answer.problems ?? [], indexOf) };
}

function internAll(list: unknown, key: string, table: NameTable): Int32Array {
  const isSound =
    Array.isArray(list) && list.every((name) => typeof name === "string" && (name !== "" || key === "fields"));
  if (!isSound) throw malformed(`"${key}" is not a list of names`);
  return Int32Array.from(list as string[], (name) => table.intern(name));
}

/** A column may be packed as base64 of little-endian 32-bit integers, which costs both sides far less than a list. */
function unpack(packed: unknown): ArrayLike<unknown> {
  if (typeof packed !== "string") return Array.isArray(packed) ? (packed as unknown[]) : [];
  const values = new Int32Array(Buffer.byteLength(packed, "base64") >> 2);
  Buffer.from(values.buffer).write(packed, "base64");
  return values;
}

function tokenColumn(list: ArrayLike<unknown>, count: number): ArrayLike<number | string> {
  if (list.length !== count) throw malformed(`"token" is not a list of ${count} items`);
  for (let node = 0; node < count; node++) {
    const token = list[node];
    if (token !== NO_TOKEN && token !== SOURCE_TOKEN && typeof token !== "string") {
      throw malformed(`token[${node}] is not 0, 1 or a string`);
    }
  }
  return list as ArrayLike<number | string>;
}

function checkRanges(start: Int32Array, end: Int32Array): void {
  for (let node = 0; node < start.length; node++) {
    if (end[node] < start[node] || (start[node] === NO_PLACE && end[node] !== NO_PLACE)) {
      throw malformed(`node ${node} starts at ${start[node]} and ends at ${end[node]}`);
    }
  }
}

function readProblems(list: unknown, indexOf: Int32Array): SyntaxProblem[] {
  if (!Array.isArray(list)) throw malformed('"problems" is not a list');
  const problems = (list as ({ node?: unknown; message?: unknown } | null)[]).map((problem) => {
    const node = typeof problem?.node === "number" ? (indexOf[problem.node] as number | undefined) : undefined;
    if (node === undefined) throw malformed("a problem names no node");
    return { node, description: typeof problem?.message === "string" ? problem.message : "syntax error" };
  });
  return problems.sort((one, other) => one.node - other.node);
}
