// A lone method or some statements are parsed inside a wrapper, which is then cut out of the tree. What is left is a
// tree over the snippet's own text: the parser's usual root, and below it the snippet's nodes.
import { SkipError } from "../core/errors.js";
import { TreeBuilder } from "../tree/builder.js";
import { FIRST_SIDE_TOKEN, NO_TOKEN, type Tree } from "../tree/tree.js";
import type { ParseResult, SyntaxProblem } from "./parser.js";
import { NO_WRAPPER, type SourceLanguage, type Wrapper } from "./source-language.js";

// A longer text is parsed without a wrapper, since each wrapper that is tried costs another parse.
const LONGEST_SNIPPET = 100_000;

type Parse = (text: string) => Promise<ParseResult>;

export interface SnippetRules {
  readonly language: SourceLanguage | undefined;
  /** The text is a table's row, so a tokenizer may have cut its operators. */
  readonly isRow: boolean;
  /** Picks among trees without errors: `f: function () {}` is a method, but parses as a labelled statement too. */
  readonly isMeant?: (tree: Tree) => boolean;
}

/** Returns the first result without a syntax error. Failing that, returns or throws what the likeliest wrapper gave. */
export async function parseSnippet(written: string, rules: SnippetRules, parse: Parse): Promise<ParseResult> {
  const { language, isRow, isMeant } = rules;
  if (!language?.wrappers || written.length > LONGEST_SNIPPET) return parse(written);
  let sound: ParseResult | undefined;
  let faulty: ParseResult | SkipError | undefined;
  for (const text of spellings(written, language, isRow)) {
    faulty = undefined;
    for (const wrapper of language.wrappers(text)) {
      const result = await parseIn(wrapper, text, parse);
      if (result instanceof SkipError || result.problems.length > 0) faulty ??= result;
      else if (isMeant?.(result.tree) ?? true) return result;
      else sound ??= result;
    }
    if (sound) return sound;
  }
  if (faulty instanceof SkipError) throw faulty;
  return faulty as ParseResult;
}

function* spellings(written: string, language: SourceLanguage, isRow: boolean): Generator<string> {
  yield written;
  const joined = isRow ? joinCutOperators(written, language) : written;
  if (joined !== written) yield joined;
}

// An unclosed literal or comment matches to its end, which keeps the search linear.
const LITERAL_OR_COMMENT = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|/\*[^]*?(?:\*/|$)|//.*`;

/** Turns `- >` into `-> `, for tokenized datasets. The spaces move behind the operator, so no other offset changes. */
function joinCutOperators(text: string, { cutOperators = [] }: SourceLanguage): string {
  const spellings = cutOperators.map((operator) => [...operator].join(" ")).filter((cut) => text.includes(cut));
  if (spellings.length === 0) return text;
  // `i -- > 0` and `a ? b : ::c` are valid as they are.
  const cuts = spellings.map((cut) => `(?<![${cut[0]}])${cut.replaceAll(".", "\\.")}(?![${cut.at(-1)}])`);
  return text.replace(new RegExp(`${LITERAL_OR_COMMENT}|(${cuts.join("|")})`, "g"), (match, cut?: string) =>
    cut ? cut.replaceAll(" ", "").padEnd(cut.length) : match,
  );
}

/** Returns the syntax error that a parser without error recovery throws, so that the next wrapper can be tried. */
async function parseIn(wrapper: Wrapper, text: string, parse: Parse): Promise<ParseResult | SkipError> {
  try {
    const result = await parse(wrapper.before + text + wrapper.after);
    return wrapper === NO_WRAPPER ? result : unwrap(result, text, wrapper);
  } catch (error) {
    if (!(error instanceof SkipError && error.reason === "syntax error")) throw error;
    return wrapper === NO_WRAPPER ? error : relocate(error, text, wrapper);
  }
}

function unwrap({ tree, problems }: ParseResult, text: string, { before, after, className }: Wrapper): ParseResult {
  const { type, field, parent, size, start, end, nodeCount } = tree;
  // Some parsers count the line end or indentation beside a statement as part of it.
  const from = before.trimEnd().length;
  const textEnd = before.length + text.length;
  const to = textEnd + after.length - after.trimStart().length;
  const place = (offset: number): number => Math.min(Math.max(offset - before.length, 0), text.length);
  const crossesEdge = (nodeStart: number, nodeEnd: number): boolean =>
    nodeStart < from ? nodeEnd > before.length && nodeEnd <= to : nodeStart < textEnd && nodeEnd > to;

  const builder = new TreeBuilder(text, tree.names, nodeCount);
  const copies = new Int32Array(nodeCount);
  builder.add(-1, type[0], field[0], 0, text.length, NO_TOKEN);
  let isWhole = true;
  for (let node = 1; node < nodeCount; node++) {
    const isOwn = start[node] >= from && end[node] <= to && place(start[node]) < place(end[node]);
    // Drops the wrapper's class name where a parser has filled it in, as for an implicit `this`.
    const isFilledIn = tree.token[node] >= FIRST_SIDE_TOKEN && size[node] === 1 && tree.tokenOf(node) === className;
    if (isFilledIn && tree.textOf(node) !== className) continue;
    if (copies[parent[node]] > 0 || isOwn) {
      const role = copies[parent[node]] > 0 ? field[node] : 0;
      const token = builder.sameToken(tree, node);
      copies[node] = builder.add(copies[parent[node]], type[node], role, place(start[node]), place(end[node]), token);
    } else if (crossesEdge(start[node], end[node])) {
      // The snippet has closed a bracket of the wrapper, or run on into it.
      isWhole = false;
    }
  }

  const own: SyntaxProblem[] = problems.flatMap(({ node, description }) =>
    copies[node] > 0 ? { node: copies[node], description } : [],
  );
  if (own.length === 0 && (!isWhole || problems.length > 0 || builder.nodeCount === 1)) {
    own.push({ node: 0, description: "it is no whole method or statement" });
  }
  return { tree: builder.finish(), problems: own };
}

/** Corrects the line number in a parser's message, which counts the wrapper's lines too. */
function relocate({ reason, message }: SkipError, text: string, { before }: Wrapper): SkipError {
  const [named, line] = /\bline (\d+)/.exec(message) ?? [];
  if (!named) return new SkipError(reason, message);
  const ownLine = Number(line) - before.split("\n").length + 1;
  if (ownLine < 1) return new SkipError(reason, "it is no whole method or statement");
  if (ownLine > text.split("\n").length) return new SkipError(reason, "something is missing or left over at its end");
  return new SkipError(reason, message.replace(named, `line ${ownLine}`));
}
