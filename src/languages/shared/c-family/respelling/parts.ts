// Cuts the head of a declaration into parts, without deciding which are macros.
import type { PairedTokens, WordKind } from "./paired-tokens.js";

/** A keyword, a name with its qualifiers and arguments, a `*` or `&`, or a pair of brackets. */
export interface Part {
  readonly kind: WordKind | "pointer" | "brackets";
  readonly from: number;
  readonly to: number;
  /** The position of the `(` after a name, or -1. */
  readonly list: number;
  /** See `macroLikeness`. */
  readonly likeness: number;
  /** A constructor, a destructor or a conversion. */
  readonly needsNoType?: boolean;
}

export interface ItemScope {
  readonly kind: "file" | "class" | "block" | "parameter";
  readonly className?: string;
}

/** No declaration has more. The limit keeps the time linear on a long run of macros. */
const MOST_PARTS = 48;

/** The parts from `from` on, up to the first token that is none, such as `{`, `;`, `=` or `,`. */
export function readParts(tokens: PairedTokens, from: number, to: number, scope: ItemScope): Part[] {
  const parts: Part[] = [];
  for (let at = from; at < to && parts.length < MOST_PARTS;) {
    const part = readPart(tokens, at, scope);
    if (!part || part.to > to) break;
    parts.push(part);
    at = part.to;
  }
  return parts;
}

function readPart(tokens: PairedTokens, from: number, scope: ItemScope): Part | undefined {
  const text = tokens.text(from);
  const kind = tokens.wordKind(from);
  const plain = { from, to: tokens.after(from), list: -1, likeness: 0 };
  if (kind === "name" || text === "::" || (text === "~" && scope.kind === "class"))
    return readName(tokens, from, scope);
  if (text === "*" || text === "&" || text === "&&" || text === "...") return { ...plain, kind: "pointer" };
  if (tokens.opens(from, "[") && tokens.text(from + 1) === "[") return { ...plain, kind: "attribute" };
  if (tokens.opens(from, "(") || tokens.opens(from, "[")) return { ...plain, kind: "brackets" };
  if (!kind || kind === "statement") return undefined;
  const takesList = kind === "attribute" || kind === "trailer" || /^(?:explicit|decltype)$|typeof/.test(text);
  return { ...plain, kind, to: takesList ? tokens.afterCall(from) : from + 1 };
}

function readName(tokens: PairedTokens, from: number, { className }: ItemScope): Part | undefined {
  let [at, owner, needsNoType] = [from, className, false];
  if (tokens.text(at) === "::") at++;
  for (; ; at++) {
    if (tokens.text(at) === "template") at++;
    const isDestructor = tokens.text(at) === "~";
    if (isDestructor) at++;
    // A pointer to a member.
    if (tokens.text(at) === "*") return { kind: "pointer", from, to: at + 1, list: -1, likeness: 0 };
    if ((tokens.wordKind(at) ?? "statement") === "statement") return undefined;
    const word = tokens.text(at++);
    needsNoType = isDestructor || word === owner;
    owner = word;
    if (word === "operator" && tokens.dialect === "cpp") {
      needsNoType = tokens.at(at).kind === "word" && !/^(?:new|delete)$/.test(tokens.text(at));
      do at = tokens.after(at);
      while (!/^[(;{]?$/.test(tokens.text(at)));
    } else if (tokens.opens(at, "<")) at = tokens.after(at);
    // In `EXPORT ::std::string f()` the colons start another name.
    const isApart = tokens.at(at).start > tokens.at(at - 1).end && tokens.likeness(at - 1) > 1;
    if (tokens.text(at) !== "::" || isApart) break;
  }
  const likeness = at === from + 1 ? tokens.likeness(from) : 0;
  // In `T (*f)(int)` and `T (f)(int)` the brackets are a declarator.
  const isDeclarator = /^[([]$/.test(tokens.text(tokens.after(at))) && tokens.at(at).start > tokens.at(at - 1).end;
  const list = tokens.opens(at, "(") && !isDeclarator && !isPointerInBrackets(tokens, at) ? at : -1;
  return {
    kind: "name",
    from,
    to: list < 0 ? at : tokens.after(at),
    list,
    likeness,
    needsNoType: needsNoType && list > 0,
  };
}

export function isPointerInBrackets(tokens: PairedTokens, opening: number): boolean {
  return tokens.text(opening + 1) === "*" && /^[([]$/.test(tokens.text(tokens.after(opening)));
}

export const isName = ({ kind }: Part): boolean => kind === "name";
export const isCall = ({ list }: Part): boolean => list >= 0;

/** Whether a list has two words in a row, a type's keyword or nothing, as a list of arguments has not. */
export function declaresParameters(tokens: PairedTokens, list: number): boolean {
  const closing = tokens.partner[list];
  for (let at = list + 1; at < closing; at = tokens.after(at)) {
    const kind = tokens.wordKind(at);
    if (kind === "type" || (kind && (tokens.wordKind(at + 1) || /^[*&]$/.test(tokens.text(at + 1))))) return true;
  }
  return closing === list + 1;
}
