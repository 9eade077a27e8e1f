// In C and C++ a type is written around the name, and macros stand anywhere in it, so no parser has one node for it.
// A parser only locates a function's parts. The rest is read from the tokens, and so is the same under every parser.
import type { FunctionRule } from "../../../parsers/syntax-table.js";
import type { Tree, TreeNode } from "../../../tree/tree.js";
import {
  afterGroup,
  isWord,
  MACRO_NAME,
  spellTokens,
  splitAttributes,
  splitSpecifiers,
  tokensUnder,
  until,
  words,
  type CToken,
} from "./tokens.js";

/** Where a parser has the parts of what looks like a function. */
export interface FunctionParts {
  readonly whole: TreeNode;
  /** The nodes from its first specifier to its last qualifier, without a template header. */
  readonly head: readonly TreeNode[];
  /** Without qualifiers or template arguments. For a conversion operator it is the keyword. */
  readonly name: TreeNode;
  readonly parameterList: TreeNode;
  readonly parameters: readonly TreeNode[];
  readonly body: TreeNode | undefined;
  /** The name of the class that it is declared in. */
  readonly className: string | undefined;

  /** It is among statements, where C++ reads `T x(a);` as a variable. */
  readonly isAmongStatements: boolean;
}

interface Signature {
  readonly parts: FunctionParts;
  readonly returnType: string | null;
  readonly modifiers: readonly TreeNode[];
  readonly annotations: readonly TreeNode[];
  readonly owner: string | null;
  readonly isConstructor: boolean;
}

export type CDialect = "c" | "cpp";

const QUALIFIERS = words("const volatile noexcept override final");
const AFTER_TRAILING_TYPE = words("override final requires try = ; :");
const ACCESS = words("public protected private");
const NEVER_NAMES = words(
  "if else for while do switch return sizeof void char short int long float double signed unsigned __attribute__",
);

const isBefore = (token: CToken, node: TreeNode): boolean => token.node.index < node.index;
const isAfter = (token: CToken, { tree, index }: TreeNode): boolean => token.node.index >= index + tree.size[index];

/** The rule for the nodes in which `locate` finds a function's parts. */
export function functionRule(locate: (node: TreeNode) => FunctionParts | undefined, dialect: CDialect): FunctionRule {
  // Every selector asks about the same node in turn.
  const latest = new WeakMap<Tree, { index: number; signature: Signature | undefined }>();
  function read(node: TreeNode): Signature | undefined {
    let known = latest.get(node.tree);
    if (known?.index !== node.index) {
      const parts = locate(node);
      known = { index: node.index, signature: parts && readSignature(parts, dialect) };
      latest.set(node.tree, known);
    }
    return known.signature;
  }
  return {
    name: (node) => read(node)?.parts.name,
    whole: (node) => read(node)?.parts.whole,
    body: (node) => read(node)?.parts.body,
    parameters: (node) => read(node)?.parts.parameters.filter(({ text }) => text !== "void"),
    modifiers: (node) => read(node)?.modifiers,
    annotations: (node) => read(node)?.annotations,
    isConstructor: (node) => (read(node)?.isConstructor ? node : undefined),
    returnType: { spell: (node) => read(node)?.returnType ?? null },
    owner: { spell: (node) => read(node)?.owner ?? null },
    macro(node) {
      const parts = locate(node);
      const isLikely = parts?.body && !parts.isAmongStatements && MACRO_NAME.test(parts.name.text);
      return isLikely && !read(node) ? parts.name : undefined;
    },
  };
}

/** Undefined for what turns out to be a macro or a variable. */
function readSignature(parts: FunctionParts, dialect: CDialect): Signature | undefined {
  const { name, parameterList } = parts;
  const head = tokensUnder(parts.head, parameterList);
  // A parser that recovers from an error may run several declarations together.
  const isEnd = (token: CToken, at: number): boolean =>
    isBefore(token, name) && (token.text === ";" || (token.text === ":" && ACCESS.has(head[at - 1]?.text)));
  const tokens = head.slice(head.findLastIndex(isEnd) + 1);
  const leading = splitAttributes(tokens.filter((token) => isBefore(token, parameterList)));
  const trailing = splitAttributes(tokens.filter((token) => isAfter(token, parameterList)));
  const { scope, rest } = splitScope(leading.plain.filter((token) => isBefore(token, name)));
  const { specifiers, type } = splitSpecifiers(withoutConstraint(rest));
  // After a colon it is a member's initializer, and after a bare `template` an instantiation.
  if (type.at(0)?.text === "template" || type.some(({ text, depth }) => text === ":" && depth === 0)) return undefined;
  const afterName = leading.plain.filter((token) => isAfter(token, name));
  const arrow = trailing.plain.findIndex(({ text, depth }) => text === "->" && depth === 0);
  const trailingType = arrow < 0 ? [] : until(trailing.plain.slice(arrow + 1), AFTER_TRAILING_TYPE);
  const qualifiers = trailing.plain.filter(
    (token) => token.depth === 0 && QUALIFIERS.has(token.text) && !trailingType.includes(token),
  );

  const className = scope.findLast(({ text, depth }) => depth === 0 && isWord(text))?.text ?? parts.className;
  // Outside any class, as in a snippet, only a constructor has a body and no type.
  const isLone =
    !className && type.length === 0 && parts.body && !parts.isAmongStatements && !MACRO_NAME.test(name.text);
  const isNamedSo =
    name.text.startsWith("~") ||
    name.text === className ||
    Boolean(isLone && name.text !== "main" && name.text !== "operator");
  const isConstructor = dialect === "cpp" && isNamedSo && isMacros(type);
  let returned = arrow < 0 ? aroundName(type, afterName, trailing.plain) : trailingType;
  if (dialect === "cpp" && name.text === "operator") returned = afterName;
  const signature = {
    parts,
    returnType: isConstructor ? null : spellTokens(returned),
    modifiers: [...specifiers, ...qualifiers].map(({ node }) => node),
    annotations: [...leading.names, ...trailing.names],
    owner: spellTokens(scope),
    isConstructor,
  };
  return isFunction(signature, dialect) && !endsDeclaration(parts, type) ? signature : undefined;
}

/** Takes `A::B<T>::` from the end of what stands before a name. */
function splitScope(tokens: readonly CToken[]): { scope: CToken[]; rest: CToken[] } {
  let start = tokens.length;
  while (start > 1 && tokens[start - 1].text === "::") {
    const { depth } = tokens[start - 1];
    const word = tokens.findLastIndex(
      (token, at) => at < start - 1 && token.depth <= depth && !"<>".includes(token.text),
    );
    if (word < 0 || !isWord(tokens[word].text) || NEVER_NAMES.has(tokens[word].text)) break;
    start = word;
  }
  if (tokens[start - 1]?.text === "::") start--;
  return { scope: tokens.slice(start, -1), rest: tokens.slice(0, start) };
}

/** srcML takes the `requires A<T> && B<T>` after a template header for part of the type. */
function withoutConstraint(tokens: readonly CToken[]): readonly CToken[] {
  let at = 0;
  while (at === 0 ? tokens.at(0)?.text === "requires" : ["&&", "||", "::"].includes(tokens.at(at)?.text ?? "")) {
    at += 2;
    if (tokens.at(at)?.text === "<") at = afterGroup(tokens, at);
  }
  return tokens.slice(at);
}

function isFunction(signature: Signature, dialect: CDialect): boolean {
  const { returnType, modifiers } = signature;
  const { name, body, isAmongStatements } = signature.parts;
  if (name.text === "" || NEVER_NAMES.has(name.text) || returnType === "else") return false;
  if (signature.isConstructor) return true;
  // Old C leaves out `int`. Anything else with no type is a macro, such as `TEST(a, b) { }`.
  if (returnType === null) return body !== undefined && !isAmongStatements && !MACRO_NAME.test(name.text);
  return body !== undefined || !isAmongStatements || dialect === "c" || modifiers.some(({ text }) => text === "extern");
}

/** Detects the macro in `int count GUARDED_BY(lock);`, `void f() LOCKS(lock);` or `int f OF((int a));`. */
function endsDeclaration({ name, body, parameterList }: FunctionParts, type: readonly CToken[]): boolean {
  if (body || !MACRO_NAME.test(name.text)) return false;
  const last = type.at(-1)?.text ?? "";
  const followsName = isWord(last) && !NEVER_NAMES.has(last) && type.length > 1 && !MACRO_NAME.test(last);
  return followsName || last === ")" || parameterList.text.startsWith("((");
}

/** Nothing but macros, such as `EXPORT`, may stand before a constructor. */
function isMacros(type: readonly CToken[]): boolean {
  return type.every(({ text, depth }) => depth > 0 || /^[A-Z_()]/.test(text));
}

/** `int (*f(char))(long)` returns `int (*)(long)`, and `int (f)(char)` returns `int`. */
function aroundName(type: CToken[], afterName: CToken[], trailing: CToken[]): readonly CToken[] {
  const idlePairs = afterName.filter(({ text }) => text === ")").length;
  const before = type.at(-1)?.text === "(" ? type.slice(0, type.length - idlePairs) : type;
  const closing = trailing.findIndex(({ depth }) => depth === 0);
  if (trailing.at(closing)?.text !== ")") return before;
  let end = closing + 1;
  while (end < trailing.length && "([".includes(trailing[end].text)) end = afterGroup(trailing, end);
  return [...before, ...trailing.slice(0, end)];
}
