// Reads C and C++ declarations from their tokens, which are the same under every parser.
import type { TreeNode } from "../../../tree/tree.js";

export interface CToken {
  readonly node: TreeNode;
  readonly text: string;
  /** How many brackets are open around it, those of templates included. A bracket is outside its own pair. */
  readonly depth: number;
}

export const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const SPECIFIERS = words(
  "static extern register inline __inline __inline__ __forceinline _Noreturn noreturn virtual explicit friend constexpr consteval",
);
export const MACRO_NAME = /^[A-Z_][A-Z\d_]+$/;
const WORD = /^[\p{L}\p{N}_$]/u;
const ENDS_LIKE_WORD = /[\p{L}\p{N}_$>)\]?]$/u;
const ATTRIBUTE_KEYWORDS = new Set(["__attribute__", "__attribute", "__declspec"]);

export function isWord(text: string): boolean {
  return WORD.test(text);
}

/**
 * The tokens under `nodes`, without comments, preprocessor lines and the branches of an `#if` that the parser left out.
 * Parsers differ on `[[` and `>>`, so those are two.
 */
export function tokensUnder(nodes: readonly TreeNode[], skipped?: TreeNode): CToken[] {
  const tokens: CToken[] = [];
  const open: string[] = [];
  for (const node of nodes.flatMap((root) => writtenLeaves(root, skipped))) {
    const whole = node.text;
    for (const text of /^(\[\[|\]\]|>>)$/.test(whole) ? whole : [whole]) {
      // A `<` that is still open at a closing bracket was a comparison.
      if (text === ")" || text === "]") open.length = Math.max(open.lastIndexOf(text === ")" ? "(" : "["), 0);
      else if (text === ">" && open.at(-1) === "<") open.pop();
      tokens.push({ node, text, depth: open.length });
      if (text === "(" || text === "[" || (text === "<" && node.parent?.type !== "operator_name")) open.push(text);
    }
  }
  return tokens;
}

function writtenLeaves({ tree, index }: TreeNode, skipped: TreeNode | undefined): TreeNode[] {
  const leaves: TreeNode[] = [];
  for (let node = index; node < index + tree.size[index]; node++) {
    const type = tree.typeOf(node);
    const isAside = /^(?:comment$|cpp:|preproc_)/.test(type) || tree.node(node).field === "alternative";
    if (isAside || node === skipped?.index) node += tree.size[node] - 1;
    else if (tree.size[node] === 1 && tree.end[node] > tree.start[node]) leaves.push(tree.node(node));
  }
  return leaves;
}

/** The position after the bracket that closes the one at `opening`. */
export function afterGroup(tokens: readonly CToken[], opening: number): number {
  let at = opening + 1;
  while (at < tokens.length && tokens[at].depth > tokens[opening].depth) at++;
  return at + 1;
}

/** Takes out `[[a]]`, `__attribute__((a))` and `__declspec(a)`, and gives their names. */
export function splitAttributes(tokens: readonly CToken[]): { plain: CToken[]; names: TreeNode[] } {
  const plain: CToken[] = [];
  const names: TreeNode[] = [];
  for (let at = 0; at < tokens.length;) {
    const [{ text, depth }, next] = [tokens[at], tokens.at(at + 1)?.text];
    const hasKeyword = ATTRIBUTE_KEYWORDS.has(text) && next === "(";
    if (!hasKeyword && !(text === "[" && next === "[")) {
      plain.push(tokens[at++]);
      continue;
    }
    const inside = tokens.slice(at, (at = afterGroup(tokens, hasKeyword ? at + 1 : at)));
    const listDepth = depth + (text === "__declspec" ? 1 : 2);
    const isName = (token: CToken, place: number): boolean =>
      token.depth === listDepth && isWord(token.text) && inside.at(place + 1)?.text !== "::";
    names.push(...inside.filter(isName).map(({ node }) => node));
  }
  return { plain, names };
}

/** With a space only where one is needed, so that the layout does not show. */
export function spellTokens(tokens: readonly CToken[]): string | null {
  const spaced = tokens.map(({ text }, at) =>
    at > 0 && isWord(text) && ENDS_LIKE_WORD.test(tokens[at - 1].text) ? ` ${text}` : text,
  );
  return spaced.join("") || null;
}

export function until(tokens: readonly CToken[], stops: ReadonlySet<string>): readonly CToken[] {
  const end = tokens.findIndex(({ text, depth }) => depth === 0 && stops.has(text));
  return end < 0 ? tokens : tokens.slice(0, end);
}

export function splitSpecifiers(tokens: readonly CToken[]): { specifiers: CToken[]; type: CToken[] } {
  const [specifiers, type]: CToken[][] = [[], []];
  for (let at = 0; at < tokens.length; at++) {
    const { text, depth } = tokens[at];
    (depth === 0 && SPECIFIERS.has(text) ? specifiers : type).push(tokens[at]);
    if (text === "explicit" && tokens.at(at + 1)?.text === "(") at = afterGroup(tokens, at + 1) - 1;
  }
  return { specifiers, type };
}

const PARAMETER_END = words("= ;");
const QUALIFIERS = words("const volatile restrict __restrict __restrict__ struct union enum");
const BUILT_IN = words("void char short int long float double signed unsigned bool _Bool");

/** Without a default value, attributes and `register`. */
function declaringTokens(nodes: readonly TreeNode[]): CToken[] {
  return splitSpecifiers(until(splitAttributes(tokensUnder(nodes)).plain, PARAMETER_END)).type;
}

export function parameterType(parameter: readonly TreeNode[], name: TreeNode | undefined): string | null {
  return spellTokens(declaringTokens(parameter).filter(({ node }) => node.index !== name?.index));
}

/** For a parser that does not mark a parameter's name: the last word that follows a type and is no part of one. */
export function guessParameterName(parameter: readonly TreeNode[]): TreeNode | undefined {
  return findName(declaringTokens(parameter))?.node;
}

function findName(tokens: readonly CToken[]): CToken | undefined {
  const candidates: CToken[] = [];
  let hasType = false;
  for (const [at, token] of tokens.entries()) {
    const [before, { text, depth }, after] = [tokens[at - 1]?.text, token, tokens.at(at + 1)?.text];
    // What follows `(*name)` is a list of parameters or a size.
    if (text === "[" || (text === "(" && before === ")")) break;
    const isInDeclarator = depth === 0 || (/^([*&]+|const)$/.test(before) && /^[)[]$/.test(after ?? ""));
    if (!isWord(text) || !isInDeclarator || QUALIFIERS.has(text) || (at === 0 && text === "typename")) continue;
    if (hasType && !BUILT_IN.has(text) && before !== "::" && after !== "::" && after !== "<") candidates.push(token);
    hasType = true;
  }
  return candidates.findLast(({ text }) => !MACRO_NAME.test(text)) ?? candidates.at(-1);
}

/** In `f(a, b) long a, *b; { }`, the types follow the list. */
export function oldStyleType(name: string, declarations: readonly TreeNode[]): string | null {
  for (const tokens of declarations.map((declaration) => declaringTokens([declaration]))) {
    const declarators: CToken[][] = [[]];
    for (const token of tokens) {
      if (token.text === "," && token.depth === 0) declarators.push([]);
      else declarators[declarators.length - 1].push(token);
    }
    const [first] = declarators;
    const firstName = findName(first);
    const typeEnd = first.findIndex((token) => token === firstName || !isWord(token.text));
    for (const declarator of declarators) {
      const whole = declarator === first ? first : [...first.slice(0, typeEnd), ...declarator];
      const declared = findName(whole);
      if (declared?.text === name) return spellTokens(whole.filter((token) => token !== declared));
    }
  }
  return null;
}
