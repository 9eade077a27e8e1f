import { countBelow } from "../core/int-arrays.js";
import { grouped } from "../core/counting.js";
import { SkipError } from "../core/errors.js";
import { checkLeftOut } from "../inputs/left-out/kinds.js";
import { readSource, REPLACEMENT_CHARACTER } from "../inputs/read-source.js";
import type { Parsable } from "../inputs/source.js";
import { findLanguage } from "../languages/registry.js";
import { findDamage, type DamageReport } from "../parsers/damage/damage.js";
import type { HeadRules } from "../parsers/function-heads.js";
import type { ParseResult, Parser, SyntaxProblem } from "../parsers/parser.js";
import { parseSnippet } from "../parsers/snippets.js";
import { splitFunctions } from "../parsers/splitter.js";
import type { Syntax } from "../parsers/syntax.js";
import { treeDepth } from "../tree/metrics.js";
import { LineIndex } from "../tree/positions.js";
import type { Tree } from "../tree/tree.js";
import type { FileFlow, FlowReader } from "./graphs/file-flow.js";
import type { Label } from "./labels/label.js";
import type { Settings } from "./settings/types.js";
import type { Steps } from "./steps.js";

/** Undefined where no storage needs one. `settings` have the language's parser. */
export async function flowReaderFor(
  language: string,
  settings: Settings,
  { storages }: Steps,
): Promise<FlowReader | undefined> {
  if (!storages.some(({ step }) => step.needsFlow)) return undefined;
  return (await import("./graphs/flow-reader.js")).openFlowReader(language, settings);
}

/** Throws a SkipError for a source that is unreadable or past a limit. `unit` is what a sample is to be. */
export async function parseSource(
  source: Parsable,
  parser: Parser,
  { encoding, limits, leaveOut }: Settings,
  unit?: Label["unit"],
  flowReader?: FlowReader,
): Promise<ParsedFile> {
  const { text, hasBadBytes } = readSource(source, encoding);
  checkLeftOut(source, text, leaveOut);
  const isRow = source.row !== undefined;
  const language = findLanguage(source.language);
  function parseWith(own: Parser): Promise<ParseResult> {
    const hasFunction = (tree: Tree): boolean => splitFunctions(tree, own.syntax).length > 0;
    const rules = { language, isRow, isMeant: isRow && unit === "function" ? hasFunction : undefined };
    return parseSnippet(text, rules, (whole) =>
      own.parse(whole, limits.maxParseSeconds, isRow ? undefined : source.file),
    );
  }
  const result = await parseWith(parser).catch((error: unknown) => {
    // A parser without error recovery rejects the whole file for one bad byte in a name, so the advice is added.
    if (!(hasBadBytes && error instanceof SkipError && error.reason === "syntax error")) throw error;
    throw new SkipError(error.reason, `${error.message}; the file has ${badByteAdvice(encoding)}`);
  });
  const maxDepth = limits.maxTreeDepth ?? Infinity;
  const depth = result.tree.nodeCount > maxDepth ? treeDepth(result.tree) : 0;
  if (depth > maxDepth) {
    const message = `its tree is ${grouped(depth)} nodes deep, over ${grouped(maxDepth)} (limits.maxTreeDepth)`;
    throw new SkipError("too deep", message);
  }
  const flow = flowReader && (await flowReader.read(result, parser, parseWith));
  return new ParsedFile(result, parser.syntax, hasBadBytes ? encoding : null, language?.heads, flow);
}

/** A file's tree, with the places of its syntax and encoding errors. */
export class ParsedFile {
  readonly tree: Tree;
  readonly lines: LineIndex;
  private readonly problems: readonly SyntaxProblem[];
  private readonly problemNodes: readonly number[];
  /** By a function's node, an error beside it that may be a part of it. `functions` fills it. */
  private readonly problemsBeside = new Map<number, SyntaxProblem>();
  /** The offsets of bytes that could not be decoded, except those in comments. */
  private readonly badOffsets: readonly number[];

  constructor(
    { tree, problems }: ParseResult,
    readonly syntax: Syntax,
    private readonly brokenEncoding: string | null,
    private readonly heads?: HeadRules,
    readonly flow?: FileFlow,
  ) {
    this.tree = tree;
    this.problems = problems.toSorted((one, other) => one.node - other.node);
    this.problemNodes = this.problems.map(({ node }) => node);
    this.lines = new LineIndex(tree.text);
    this.badOffsets = brokenEncoding ? findBadOffsets(tree, syntax) : [];
  }

  /** The file's functions, with what its syntax errors did to them. */
  functions(): DamageReport {
    const { tree, problems, syntax } = this;
    const report = findDamage({ tree, problems }, syntax, splitFunctions(tree, syntax), this.heads);
    for (const { info, problem } of report.functions) if (problem) this.problemsBeside.set(info.node.index, problem);
    return report;
  }

  /** The names of the functions that the grammar left as a macro's tokens. */
  functionsInMacros(): number[] {
    return this.heads?.findInMacros?.(this.tree) ?? [];
  }

  /** Describes the first syntax error in a node's subtree, or at the edge of a function. */
  syntaxErrorIn(root: number): string | undefined {
    const { size, start } = this.tree;
    const first = this.problems.at(countBelow(this.problemNodes, root));
    const problem = first && first.node < root + size[root] ? first : this.problemsBeside.get(root);
    if (problem) return `${this.place(start[problem.node])}: ${problem.description}`;
    const offset = this.flow?.errorIn(start[root], this.tree.end[root]);
    return offset === undefined
      ? undefined
      : `${this.place(offset)}: tree-sitter, which gives the graph's edges, finds an error`;
  }

  /** Describes the first byte in a node's text that could not be decoded. */
  encodingErrorIn(root: number): string | undefined {
    const offset = this.badOffsets.find((at) => at >= this.tree.start[root] && at < this.tree.end[root]);
    if (offset === undefined) return undefined;
    return `${this.place(offset)}: ${badByteAdvice(this.brokenEncoding)}`;
  }

  /** A label may come from a comment, where such bytes otherwise do no harm. */
  encodingErrorInLabel(label: string): string | undefined {
    const isGarbled = this.brokenEncoding !== null && label.includes(REPLACEMENT_CHARACTER);
    return isGarbled ? `its label has ${badByteAdvice(this.brokenEncoding)}` : undefined;
  }

  private place(offset: number): string {
    const { l, c } = this.lines.position(offset);
    return `line ${l}, column ${c}`;
  }
}

function badByteAdvice(encoding: string | null): string {
  return `a byte that is not ${encoding}; set \`encoding\` to the file's own, such as latin1`;
}

function findBadOffsets(tree: Tree, syntax: Syntax): number[] {
  const { text, start, end, nodeCount } = tree;
  const offsets: number[] = [];
  let comment = 0;
  for (let at = text.indexOf(REPLACEMENT_CHARACTER); at >= 0; at = text.indexOf(REPLACEMENT_CHARACTER, at + 1)) {
    while (comment < nodeCount && (!syntax.isComment(tree, comment) || end[comment] <= at)) comment++;
    if (comment === nodeCount || at < start[comment]) offsets.push(at);
  }
  return offsets;
}
