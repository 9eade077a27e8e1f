import type { TreeNode } from "../../../tree/tree.js";
import {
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

const END = words("= ;");
const QUALIFIERS = words("const volatile restrict __restrict __restrict__ struct union enum");
const BUILT_IN = words("void char short int long float double signed unsigned bool _Bool");

/** Without a default value, attributes and `register`. */
function declaringTokens(nodes: readonly TreeNode[]): CToken[] {
  return splitSpecifiers(until(splitAttributes(tokensUnder(nodes)).plain, END)).type;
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
    const shared = first.slice(
      0,
      first.findIndex((token) => token === firstName || !isWord(token.text)),
    );
    for (const declarator of declarators) {
      const whole = declarator === first ? first : [...shared, ...declarator];
      const declared = findName(whole);
      if (declared?.text === name) return spellTokens(whole.filter((token) => token !== declared));
    }
  }
  return null;
}
