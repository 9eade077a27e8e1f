import { SkipError, TreemillError } from "../../core/errors.js";
import { Child, ChildFailure, type Command } from "../../runtime/child.js";
import { NodeNames } from "../../tree/tree.js";
import { PARSER_FAILED, type ParseResult, type Parser } from "../parser.js";
import type { SyntaxTable } from "../syntax-table.js";
import { Syntax } from "../syntax.js";
import { ProtocolError, onceMoreIfKilled, parseAnswer, skipFor } from "./answers.js";
import { readColumns } from "./columns.js";
import { offsetUnits, type OffsetUnit } from "./offsets.js";

const PROTOCOL = 1;
// Long enough for many JVMs to start at once from a network disk.
const GREETING_SECONDS = 60;

export interface ForeignSetup {
  /** What messages call it. */
  readonly name: string;
  readonly language: string;
  readonly command: Command;
  readonly table: SyntaxTable;
}

interface Connection {
  readonly child: Child;
  readonly version: string;
  readonly unit: OffsetUnit;
}

/** A parser in a process that keeps running, and is started again after a failure. One file at a time. */
export async function openFastMode(setup: ForeignSetup): Promise<Parser> {
  const names = new NodeNames();
  const syntax = new Syntax(setup.table, names);
  let connection = await onceMoreIfKilled(() => connect(setup));

  async function exchange(text: string, seconds: number | null, path: string | undefined): Promise<ParseResult> {
    if (!connection.child.isRunning) connection = await connect(setup);
    const { child, unit } = connection;
    child.send(JSON.stringify({ language: setup.language, path, text }));
    try {
      return readColumns(parseAnswer(await child.readLine(seconds)), text, names, unit);
    } catch (error) {
      const isBroken = error instanceof ProtocolError || error instanceof ChildFailure;
      // After a protocol error, its later lines could be mistaken for the answers to later files.
      if (isBroken || (error instanceof SkipError && error.reason === PARSER_FAILED)) await child.stop();
      throw isBroken ? skipFor(error, child) : error;
    }
  }

  let previous: Promise<unknown> = Promise.resolve();
  return {
    syntax,
    version: connection.version,
    parse(text, seconds = null, path) {
      const result = previous.then(() => onceMoreIfKilled(() => exchange(text, seconds, path)));
      previous = result.catch(() => undefined);
      return result;
    },
    close: () => connection.child.stop(),
  };
}

async function connect({ name, command }: ForeignSetup): Promise<Connection> {
  const child = new Child(command);
  try {
    const greeting = parseAnswer(await child.readLine(GREETING_SECONDS));
    if (greeting.protocol !== PROTOCOL) throw new ProtocolError(`its greeting does not say "protocol": ${PROTOCOL}`);
    const unit = offsetUnits.find((known) => known === greeting.offsets);
    if (!unit) throw new ProtocolError(`its greeting's "offsets" is not one of ${offsetUnits.join(", ")}`);
    if (typeof greeting.version !== "string") throw new ProtocolError('its greeting has no "version"');
    return { child, version: greeting.version, unit };
  } catch (error) {
    await child.stop();
    const cause = error instanceof ProtocolError ? child.explain(error.message) : (error as Error).message;
    throw new TreemillError(`The parser ${name} did not start: ${cause}`, { cause: error });
  }
}
