import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { TreemillError } from "../../core/errors.js";
import { Child, ChildFailure } from "../../runtime/child.js";
import { NO_PARENT, NO_PLACE } from "../../tree/assemble.js";
import { NO_TOKEN, NodeNames, type Tree } from "../../tree/tree.js";
import type { Parser, ParseResult } from "../parser.js";
import { Syntax } from "../syntax.js";
import {
  assembleOrRefuse,
  malformed,
  onceMoreIfKilled,
  parseAnswer,
  ProtocolError,
  skipFor,
  type ParserAnswer,
} from "./answers.js";
import type { ForeignSetup } from "./fast-mode.js";
import { offsetMap, type OffsetUnit } from "./offsets.js";

/** A parser that is run once for each file, as astminer runs one. */
export function openSimpleMode({ name, language, command, table }: ForeignSetup, unit: OffsetUnit): Parser {
  const names = new NodeNames();

  async function run(file: string, text: string, seconds: number | null): Promise<ParseResult> {
    const child = new Child({ ...command, argv: [...command.argv, file] });
    try {
      return { tree: readNodeList(parseAnswer(await child.readAll(seconds)), text, names, unit), problems: [] };
    } catch (error) {
      if (error instanceof ChildFailure && error.kind === "not started") {
        throw new TreemillError(`The parser ${name} did not start: ${error.message}`);
      }
      throw error instanceof ProtocolError || error instanceof ChildFailure ? skipFor(error, child) : error;
    } finally {
      await child.stop();
    }
  }

  return {
    syntax: new Syntax(table, names),
    version: command.argv.join(" "),
    async parse(text, seconds = null, path) {
      // An archive's entry has a path, but no file.
      if (path !== undefined && existsSync(path) && (await readFile(path)).equals(Buffer.from(text)))
        return onceMoreIfKilled(() => run(resolve(path), text, seconds));
      // Positions must be those of `text`, so a file with a BOM, CRLF or another encoding is passed as a clean copy.
      const folder = await mkdtemp(join(tmpdir(), "treemill-"));
      try {
        const copy = join(folder, basename(path ?? `source.${language}`));
        await writeFile(copy, text);
        return await onceMoreIfKilled(() => run(copy, text, seconds));
      } finally {
        await rm(folder, { recursive: true });
      }
    },
    close: () => Promise.resolve(),
  };
}

interface ListedNode {
  readonly token?: unknown;
  readonly nodeType?: unknown;
  readonly children?: unknown;
  readonly range?: { readonly start?: unknown; readonly end?: unknown } | null;
}

/** Reads astminer's `{"tree": [...]}`. Children keep the order that they are listed in. */
function readNodeList(answer: ParserAnswer, text: string, names: NodeNames, unit: OffsetUnit): Tree {
  if (!Array.isArray(answer.tree) || answer.tree.length === 0)
    throw malformed('"tree" is not a list with a root in it');
  const listed = answer.tree as (ListedNode | null)[];
  const offsetOf = positionReader(text, unit);
  const [type, parent, start, end]: number[][] = [[], [NO_PARENT], [], []];
  const tokens: (number | string)[] = [];
  const order = [0];
  const seen = new Set(order);
  // The list grows while it is read.
  for (const [place, index] of order.entries()) {
    const { token = null, nodeType, children = [], range } = listed[index] ?? {};
    if (typeof nodeType !== "string" || nodeType === "") throw malformed(`node ${index} has no nodeType`);
    if (token !== null && typeof token !== "string") throw malformed(`the token of node ${index} is not a string`);
    if (!Array.isArray(children)) throw malformed(`the children of node ${index} are not a list`);
    const [from, to] = range ? [offsetOf(range.start, index), offsetOf(range.end, index)] : [NO_PLACE, NO_PLACE];
    if (to < from) throw malformed(`node ${index} ends before it starts`);
    type.push(names.types.intern(nodeType));
    tokens.push(token ?? NO_TOKEN);
    start.push(from);
    end.push(to);
    for (const child of children as number[]) {
      if (!Number.isInteger(child) || child < 0 || child >= listed.length) {
        throw malformed(`node ${index} has the child ${JSON.stringify(child)}, outside 0 to ${listed.length - 1}`);
      }
      if (seen.has(child)) throw malformed(`it has a cycle, or two parents for node ${child}`);
      seen.add(child);
      order.push(child);
      parent.push(place);
    }
  }
  if (order.length < listed.length) throw malformed("it has a cycle, or a node that is not below the root");
  const nodes = { type, field: new Int32Array(order.length), parent, start, end, token: tokens };
  return assembleOrRefuse(text, names, nodes, false).tree;
}

/** A position just outside its line or the text is moved to the edge, since parsers differ on where things end. */
function positionReader(text: string, unit: OffsetUnit): (position: unknown, node: number) => number {
  let next = 0;
  const lines = text.split("\n").map((line) => {
    const start = next;
    next += line.length + 1;
    return { start, length: line.length, map: offsetMap(line, unit) };
  });
  return (position, node) => {
    const { l, c } = (position ?? {}) as { l?: number; c?: number };
    if (l === undefined || c === undefined || !Number.isInteger(l) || !Number.isInteger(c)) {
      throw malformed(`the range of node ${node} lacks an "l" or a "c"`);
    }
    if (l > lines.length) return text.length;
    const { start, length, map } = lines[Math.max(l, 1) - 1];
    const column = Math.min(Math.max(c, 1) - 1, map ? map.length - 1 : length);
    return start + (map ? map[column] : column);
  };
}
