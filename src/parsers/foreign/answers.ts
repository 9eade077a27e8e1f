import { SkipError } from "../../core/errors.js";
import { ChildFailure, type Child } from "../../runtime/child.js";
import { assemble, type Assembled, type LooseNodes } from "../../tree/assemble.js";
import type { NodeNames } from "../../tree/tree.js";
import { PARSER_FAILED, TOO_SLOW } from "../parser.js";

/** A foreign parser printed something that the protocol does not allow. */
export class ProtocolError extends Error {}

export type ParserAnswer = Record<string, unknown>;

export function parseAnswer(output: string): ParserAnswer {
  let value: unknown;
  try {
    value = JSON.parse(output);
  } catch {
    // Reported below.
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as ParserAnswer;
  throw new ProtocolError(`it printed ${JSON.stringify(output.slice(0, 120))}, which is not a JSON object`);
}

export function malformed(problem: string): ProtocolError {
  return new ProtocolError(`its tree is malformed: ${problem}`);
}

export function assembleOrRefuse(text: string, names: NodeNames, nodes: LooseNodes, sortsSiblings: boolean): Assembled {
  const assembled = assemble(text, names, nodes, sortsSiblings);
  if (!assembled) throw malformed("it has a cycle, or a node that is not below the root");
  return assembled;
}

/** A parser's failure skips only the one file. */
export function skipFor(failure: ChildFailure | ProtocolError, child: Child): SkipError {
  if (failure instanceof ProtocolError) return new SkipError(PARSER_FAILED, child.explain(failure.message));
  if (failure.kind !== "timed out") return new SkipError(PARSER_FAILED, failure.message, { cause: failure });
  return new SkipError(TOO_SLOW, failure.message.replace(/ s\b/, " s (limits.maxParseSeconds)"));
}

/** Retries once if the parser was killed from outside, as for lack of memory, which may not be the file's fault. */
export function onceMoreIfKilled<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return attempt().catch((error: unknown) => {
    if (error instanceof Error && error.cause instanceof ChildFailure && error.cause.wasKilled) return attempt();
    throw error;
  });
}
