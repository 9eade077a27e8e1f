// A macro's arguments are only tokens. This reads what variables they name: in a format string, as keys that are no
// variables, and in the patterns of closures, `let`, `for` and `matches!`.
import type { ImpliedName } from "../../analysis/rules.js";
import { nodesAt } from "../../analysis/variables.js";
import { oncePer } from "../../core/memo.js";
import type { Tree, TreeNode } from "../../tree/tree.js";
import { partBeside, partsOf } from "../shared/nodes.js";

/** The standard macros, by the place of their format string among the arguments. */
const FORMAT_PLACES = [
  /^(?:format|format_args|e?print(?:ln)?|panic|todo|unimplemented|unreachable)$/,
  /^(?:write(?:ln)?|(?:debug_)?assert)$/,
  /^(?:debug_)?assert_(?:eq|ne)$/,
];
const NEVER_FORMATS = /^(?:vec|matches|dbg|concat|stringify|compile_error|include\w*|(?:option_)?env|cfg|json|quote)$/;

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const count = (point: string): string => String.raw`(?:${point}(?:(${NAME})\$|\d+\$?|\*))?`;
const PLACEHOLDER = String.raw`\{\{|\{(?:(${NAME})|\d+)?\s*(?::(?:.?[<^>])?[+-]?#?0?${count("")}${count("\\.")}\w?\??\s*)?\}`;
// The braces of the escape `\u{a}` are none.
const [IN_RAW, IN_PLAIN] = [PLACEHOLDER, String.raw`\\u\{|\\.|${PLACEHOLDER}`].map((own) => new RegExp(own, "dgu"));

/** After these, a `|` is no operator, and so opens a closure's parameters. */
const BEFORE_CLOSURE = /^(?:[([{,=:&]|=>|move|return|mut)$/;

export interface FormatString {
  readonly names: readonly ImpliedName[];
  /** It is a standard macro's, and no comma before it can be mistaken for the end of an argument. */
  readonly isSure: boolean;
}

export interface MacroTokens {
  /** These are by node. */
  readonly formats: Map<number, FormatString>;
  /** The `a` of `format!("{a}", a = 1)`, with its format string. */
  readonly namedArguments: Map<number, FormatString>;
  /** The names that are declared, with the nodes that see each: from one, up to but not including another. */
  readonly declared: Map<number, [from: number, until: number]>;
}

export const macroTokensIn = oncePer((tree: Tree): MacroTokens => {
  const found: MacroTokens = { formats: new Map(), namedArguments: new Map(), declared: new Map() };
  for (const node of nodesAt(tree, "token_tree")) {
    const list = tree.node(node);
    const [macro, items] = [macroOf(list), split(list, found)];
    declareInStatements(list, found);
    if (macro === "matches" || macro === "assert_matches") declarePattern(items, found);
    else if (macro !== undefined && !NEVER_FORMATS.test(macro)) readFormat(macro, items, found);
  }
  return found;
});

/** The name of the macro whose arguments these are. */
export function macroOf(list: TreeNode): string | undefined {
  const bang = partBeside(list, "before");
  const macro = bang?.type === "!" ? partBeside(bang, "before") : undefined;
  return macro && /identifier$/.test(macro.type) ? (macro.child("name") ?? macro).text : undefined;
}

/** The tokens of each argument. A closure's parameters are declared on the way, since their commas end no argument. */
function split(list: TreeNode, found: MacroTokens): TreeNode[][] {
  const [tokens, items] = [partsOf(list), [[]] as TreeNode[][]];
  let [angles, inType, isInParameters, parameters] = [0, false, false, [] as TreeNode[]];
  for (let at = 1; at < tokens.length; at++) {
    const [token, before] = [tokens[at], tokens[at - 1]];
    const { type } = token;
    if (at === tokens.length - 1 || (/^[,;]$/.test(type) && angles === 0 && !isInParameters)) {
      if (!isInParameters) declare(parameters, parameters.at(0)?.index ?? 0, token.index, found);
      parameters = [];
      items.push([]);
      continue;
    }
    items[items.length - 1].push(token);
    if (type === "<" && (angles > 0 || isInParameters || before.type === "::")) angles++;
    else if (/^>>?$/.test(type)) angles = Math.max(0, angles - type.length);
    else if (type === "|") [isInParameters, inType] = [!isInParameters && BEFORE_CLOSURE.test(before.type), false];
    else if (type === ":" || (type === "," && angles === 0)) inType = type === ":";
    else if (isInParameters && !inType) parameters.push(token);
  }
  return items.slice(0, -1);
}

function declarePattern([, tokens = []]: readonly TreeNode[][], found: MacroTokens): void {
  const guard = tokens.findIndex(({ type }) => type === "if");
  if (tokens.length > 0)
    declare(guard < 0 ? tokens : tokens.slice(0, guard), tokens[0].index, endOf(tokens[tokens.length - 1]), found);
}

const endOf = ({ tree, index }: TreeNode): number => index + tree.size[index];

/** The names of `let` are seen after its `;`. Those of `if let`, `while let` and `for` are seen in the next braces. */
function declareInStatements(list: TreeNode, found: MacroTokens): void {
  const tokens = partsOf(list);
  let open: { readonly pattern: TreeNode[]; readonly hasBody: boolean; isComplete: boolean } | undefined;
  for (const [at, token] of tokens.entries()) {
    const { type, tree, index } = token;
    if (!open) {
      // `impl A for B` is no loop, but it has no `in`, and so no complete pattern.
      const hasBody = type === "for" || /^(?:if|while)$/.test(tokens[at - 1]?.type ?? "");
      if (type === "let" || type === "for") open = { pattern: [], hasBody, isComplete: false };
    } else if (
      open.hasBody ? type === "token_tree" && tree.typeOf(index + 1) === "{" && !followsType(token) : type === ";"
    ) {
      if (open.isComplete || !open.hasBody) declare(open.pattern, index, endOf(open.hasBody ? token : list), found);
      open = undefined;
    } else if (!open.isComplete) {
      open.isComplete = type === "=" || type === ":" || (token.isLeaf && token.text === "in");
      if (!open.isComplete) open.pattern.push(token);
    }
  }
}

/** Goes no deeper than this, so that nested macros take linear time. */
const PATTERN_DEPTH = 8;

function declare(pattern: readonly TreeNode[], from: number, until: number, { declared }: MacroTokens): void {
  for (let [tokens, depth] = [pattern, 0]; tokens.length > 0 && depth < PATTERN_DEPTH; depth++) {
    for (const token of tokens)
      if (token.type === "identifier" && !isMemberInMacro(token)) declared.set(token.index, [from, until]);
    tokens = tokens.flatMap((token) => (token.type === "token_tree" ? token.children : []));
  }
}

/** Of a macro that is not standard, the format string is taken to be the first argument that is only a string. */
function readFormat(macro: string, items: readonly TreeNode[][], found: MacroTokens): void {
  const isString = (item: readonly TreeNode[] = []): boolean => item.length === 1 && /^r?#*"/.test(stringOf(item[0]));
  const standard = FORMAT_PLACES.findIndex((names) => names.test(macro));
  const place = standard < 0 ? items.findIndex(isString) : standard;
  if (!isString(items[place])) return;
  const [string] = items[place];
  const keys = items.flatMap(([key, sign]) => (key?.type === "identifier" && sign?.type === "=" ? key : []));
  const supplied = new Set(keys.map(({ text }) => text));
  const format = {
    names: namesIn(string).filter(({ name }) => !supplied.has(name)),
    // The comma of `<T<A, B>>::f()` is taken for the end of an argument.
    isSure:
      standard >= 0 &&
      (place < 2 ||
        !items
          .slice(0, place)
          .flat()
          .some(({ type }) => type === "<")),
  };
  found.formats.set(string.index, format);
  for (const key of keys) found.namedArguments.set(key.index, format);
}

const stringOf = (token: TreeNode): string => (token.type.endsWith("string_literal") ? token.text : "");

function namesIn({ text, tree, index }: TreeNode): ImpliedName[] {
  return [...text.matchAll(text.startsWith("r") ? IN_RAW : IN_PLAIN)].flatMap((match) =>
    [1, 2, 3].flatMap((group) => {
      const span = match.indices?.[group];
      return span ? { name: match[group], offset: tree.start[index] + span[0] } : [];
    }),
  );
}

/** Its neighbours must tell a member, a path or a struct's field from a variable. */
export function isMemberInMacro(name: TreeNode): boolean {
  const { tree, parent } = name;
  if (parent?.type !== "token_tree") return false;
  const [before = "", after = ""] = [partBeside(name, "before")?.type, partBeside(name, "after")?.type];
  const isField =
    after === ":" && /^[{,]$/.test(before) && tree.typeOf(parent.index + 1) === "{" && followsType(parent);
  return isField || /^(?:\.|::|')$/.test(before) || /^(?:::|!)$/.test(after);
}

/** Other braces may be a map's, as in `json!({ key: 1 })`. */
function followsType(braces: TreeNode): boolean {
  const before = partBeside(braces, "before");
  return before?.type === "identifier" && /^\p{Lu}/u.test(before.text);
}
