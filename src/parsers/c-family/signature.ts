// In C and C++ a type is written around the name, and macros stand anywhere in it, so no parser has one node for it.
// A parser only locates a function's parts. The rest is read from the tokens, and so is the same under every parser.
import type { Tree, TreeNode } from "../../tree/tree.js";
import type { FunctionRule } from "../syntax-table.js";
import { afterGroup, isWord, spellTokens, splitAttributes, tokensUnder, type Token } from "./tokens.js";

/** Where a parser has the parts of what looks like a function. */
export interface Parts {
  readonly whole: TreeNode;
  /** The nodes from its first specifier to its last qualifier, without a template header. */
  readonly head: readonly TreeNode[];
  /** Without qualifiers or template arguments. Of a conversion operator, the keyword. */
  readonly name: TreeNode;
  /** Where the name starts, qualifiers included. */
  readonly qualifiedName: TreeNode;
  readonly parameterList: TreeNode;
  readonly parameters: readonly TreeNode[];
  readonly body: TreeNode | undefined;
  /** The name of the class that it is declared in. */
  readonly className: string | undefined;
  /** It is among statements, where C++ reads `T x(a);` as a variable. */
  readonly isAmongStatements: boolean;
}

interface Signature extends Parts {
  readonly returnType: string | null;
  readonly modifiers: readonly TreeNode[];
  readonly annotations: readonly TreeNode[];
  readonly owner: string | null;
  readonly isConstructor: boolean;
}

export type Dialect = "c" | "cpp";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const SPECIFIERS = words(
  "static extern register inline __inline __inline__ __forceinline _Noreturn noreturn virtual explicit friend constexpr consteval",
);
const QUALIFIERS = words("const volatile noexcept override final");
const AFTER_TRAILING_TYPE = words("override final requires try = ; :");
const NEVER_NAMES = words(
  "if else for while do switch return sizeof void char short int long float double signed unsigned __attribute__",
);
const MACRO_NAME = /^[A-Z_][A-Z\d_]+$/;

const isBefore = (token: Token, node: TreeNode): boolean => token.node.index < node.index;
const isAfter = (token: Token, { tree, index }: TreeNode): boolean => token.node.index >= index + tree.size[index];

/** The rule for the nodes in which `locate` finds a function's parts. */
export function functionRule(locate: (node: TreeNode) => Parts | undefined, dialect: Dialect): FunctionRule {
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
    name: (node) => read(node)?.name,
    whole: (node) => read(node)?.whole,
    body: (node) => read(node)?.body,
    parameters: (node) => read(node)?.parameters.filter(({ text }) => text !== "void"),
    modifiers: (node) => read(node)?.modifiers,
    annotations: (node) => read(node)?.annotations,
    isConstructor: (node) => (read(node)?.isConstructor ? node : undefined),
    returnType: { spell: (node) => read(node)?.returnType ?? null },
    owner: { spell: (node) => read(node)?.owner ?? null },
  };
}

/** Undefined for what turns out to be a macro or a variable. */
function readSignature(parts: Parts, dialect: Dialect): Signature | undefined {
  const { name, qualifiedName, parameterList } = parts;
  const leading = splitAttributes(tokensUnder(parts.head).filter((token) => isBefore(token, parameterList)));
  const trailing = splitAttributes(tokensUnder(parts.head).filter((token) => isAfter(token, parameterList)));
  const { specifiers, type } = splitSpecifiers(leading.plain.filter((token) => isBefore(token, qualifiedName)));
  const scope = leading.plain.filter((token) => !isBefore(token, qualifiedName) && isBefore(token, name)).slice(0, -1);
  const afterName = leading.plain.filter((token) => isAfter(token, name));
  const arrow = trailing.plain.findIndex(({ text, depth }) => text === "->" && depth === 0);
  const trailingType = arrow < 0 ? [] : until(trailing.plain.slice(arrow + 1), AFTER_TRAILING_TYPE);
  const qualifiers = trailing.plain.filter(
    (token) => token.depth === 0 && QUALIFIERS.has(token.text) && !trailingType.includes(token),
  );

  const className = scope.findLast(({ text, depth }) => depth === 0 && isWord(text))?.text ?? parts.className;
  const isConstructor = dialect === "cpp" && (name.text.startsWith("~") || name.text === className) && isMacros(type);
  let returned = arrow < 0 ? aroundName(type, afterName, trailing.plain) : trailingType;
  if (dialect === "cpp" && name.text === "operator") returned = afterName;
  const signature = {
    ...parts,
    returnType: isConstructor ? null : spellTokens(returned),
    modifiers: [...specifiers, ...qualifiers].map(({ node }) => node),
    annotations: [...leading.names, ...trailing.names],
    owner: spellTokens(scope),
    isConstructor,
  };
  return isFunction(signature, dialect) ? signature : undefined;
}

function isFunction(signature: Signature, dialect: Dialect): boolean {
  const { name, body, returnType, modifiers, isAmongStatements } = signature;
  if (name.text === "" || NEVER_NAMES.has(name.text) || returnType === "else") return false;
  if (signature.isConstructor) return true;
  // Old C leaves out `int`. Anything else with no type is a macro, such as `TEST(a, b) { }`.
  if (returnType === null) return body !== undefined && !isAmongStatements && !MACRO_NAME.test(name.text);
  return body !== undefined || !isAmongStatements || dialect === "c" || modifiers.some(({ text }) => text === "extern");
}

/** Nothing but macros, such as `EXPORT`, may stand before a constructor. */
function isMacros(type: readonly Token[]): boolean {
  return type.every(({ text, depth }) => depth > 0 || /^[A-Z_()]/.test(text));
}

function until(tokens: readonly Token[], stops: ReadonlySet<string>): readonly Token[] {
  const end = tokens.findIndex(({ text, depth }) => depth === 0 && stops.has(text));
  return end < 0 ? tokens : tokens.slice(0, end);
}

function splitSpecifiers(tokens: readonly Token[]): { specifiers: Token[]; type: Token[] } {
  const [specifiers, type]: Token[][] = [[], []];
  for (let at = 0; at < tokens.length; at++) {
    const { text, depth } = tokens[at];
    (depth === 0 && SPECIFIERS.has(text) ? specifiers : type).push(tokens[at]);
    if (text === "explicit" && tokens.at(at + 1)?.text === "(") at = afterGroup(tokens, at + 1) - 1;
  }
  return { specifiers, type };
}

/** `int (*f(char))(long)` returns `int (*)(long)`, and `int (f)(char)` returns `int`. */
function aroundName(type: readonly Token[], afterName: readonly Token[], trailing: readonly Token[]): readonly Token[] {
  const idlePairs = afterName.filter(({ text }) => text === ")").length;
  const before = type.at(-1)?.text === "(" ? type.slice(0, type.length - idlePairs) : type;
  const closing = trailing.findIndex(({ depth }) => depth === 0);
  if (trailing.at(closing)?.text !== ")") return before;
  let end = closing + 1;
  while (end < trailing.length && "([".includes(trailing[end].text)) end = afterGroup(trailing, end);
  return [...before, ...trailing.slice(0, end)];
}

const DEFAULT_VALUE = words("= ;");

/** The type that `nodes` give to `name`: all but the name, a default value, attributes and `register`. */
export function parameterType(nodes: readonly TreeNode[], name: TreeNode | undefined): string | null {
  const { type } = splitSpecifiers(until(splitAttributes(tokensUnder(nodes)).plain, DEFAULT_VALUE));
  return spellTokens(type.filter(({ node }) => node.index !== name?.index));
}
