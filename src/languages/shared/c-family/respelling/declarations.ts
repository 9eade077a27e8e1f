// A declaration has one type and one name. Any more words than that are macros, and their spelling tells which.
import type { PairedTokens, WordKind } from "./paired-tokens.js";
import { BRACKETING_MACRO, MODIFIER } from "./words.js";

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

export interface Scope {
  readonly kind: "file" | "class" | "block" | "parameter";
  readonly className?: string;
}

/** No declaration has more. The limit keeps the time linear on a long run of macros. */
const MOST_PARTS = 48;

/** The parts from `from` on, up to the first token that is none, such as `{`, `;`, `=` or `,`. */
export function readParts(tokens: PairedTokens, from: number, to: number, scope: Scope): Part[] {
  const parts: Part[] = [];
  for (let at = from; at < to && parts.length < MOST_PARTS;) {
    const part = readPart(tokens, at, scope);
    if (!part || part.to > to) break;
    parts.push(part);
    at = part.to;
  }
  return parts;
}

function readPart(tokens: PairedTokens, from: number, scope: Scope): Part | undefined {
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
  return { ...plain, kind, to: takesList && tokens.opens(from + 1, "(") ? tokens.after(from + 1) : from + 1 };
}

function readName(tokens: PairedTokens, from: number, { className }: Scope): Part | undefined {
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

function isPointerInBrackets(tokens: PairedTokens, opening: number): boolean {
  return tokens.text(opening + 1) === "*" && /^[([]$/.test(tokens.text(tokens.after(opening)));
}

export const isName = ({ kind }: Part): boolean => kind === "name";
const isCall = ({ list }: Part): boolean => list >= 0;

/** Whether a list has two words in a row, a type's keyword or nothing, as a list of arguments has not. */
export function declaresParameters(tokens: PairedTokens, list: number): boolean {
  const closing = tokens.partner[list];
  for (let at = list + 1; at < closing; at = tokens.after(at)) {
    const kind = tokens.wordKind(at);
    if (kind === "type" || (kind && (tokens.wordKind(at + 1) || /^[*&]$/.test(tokens.text(at + 1))))) return true;
  }
  return closing === list + 1;
}

/** The position among the parts of what is declared, or -1 if that has no name. `hasBody` is for a function's. */
export function findDeclarator(
  tokens: PairedTokens,
  parts: readonly Part[],
  hasBody: boolean,
  hasType: boolean,
): number {
  const special = parts.findIndex(({ needsNoType }) => needsNoType);
  if (special >= 0) return special;
  const brackets = parts.findIndex(({ kind, from }) => kind === "brackets" && tokens.text(from) === "(");
  // The name in `PREFIX(name)(int a)` or `T (*name)(int a)`.
  if (brackets > 0)
    return isCall(parts[brackets - 1]) && !isPointerInBrackets(tokens, parts[brackets].from) ? brackets - 1 : brackets;

  // What follows a function's parameters says nothing of its type.
  const plainCall = parts.findIndex(
    (part) => isCall(part) && part.likeness === 0 && declaresParameters(tokens, part.list),
  );
  if (
    plainCall >= 0 &&
    !parts.slice(plainCall + 1).some((part) => part.kind === "type" || (isName(part) && part.likeness === 0))
  )
    return plainCall;
  const lastName = parts.findLastIndex(isName);
  if (parts.some((part, at) => at > lastName && isStar(tokens, part) && tokens.wordKind(part.from - 1))) return -1;
  const isTyping = ({ kind }: Part, at: number): boolean =>
    kind === "type" || kind === "tag" || (at < lastName && (kind === "specifier" || isStar(tokens, parts[at])));
  const typing = parts.findLastIndex(isTyping);
  let names = [...parts.keys()].filter((at) => at > typing && isName(parts[at]));
  const isTyped = hasType || parts.some(({ kind }, at) => at <= typing && (kind === "type" || kind === "name"));
  const calls = names.filter((at) => isCall(parts[at]));
  // In `T count GUARDED_BY(lock) {0};` the braces are no body.
  const hasVariable = names.filter((at) => parts[at].likeness === 0 && !isCall(parts[at])).length > Number(!isTyped);
  const isFunction = calls.some(
    (at) => !hasVariable || parts[at].likeness === 0 || declaresParameters(tokens, parts[at].list),
  );
  if (hasBody && isFunction) {
    return (
      calls.findLast((at) => parts[at].likeness === 0) ??
      calls.find((at) => (isTyped || at > names[0]) && declaresParameters(tokens, parts[at].list)) ??
      (isTyped ? calls[0] : calls[calls.length - 1])
    );
  }
  if (!isTyped) names = names.slice(1);
  const least = names.reduce((best, at) => Math.min(best, parts[at].likeness), Infinity);
  const likeliest = names.filter((at) => parts[at].likeness === least);
  return (least === 0 ? likeliest.at(-1) : likeliest.at(0)) ?? -1;
}

const isStar = (tokens: PairedTokens, { kind, from }: Part): boolean =>
  kind === "pointer" && tokens.text(from) !== "..." && tokens.text(from - 1) !== ")";

/** The part that names the type, or -1. */
function findType(tokens: PairedTokens, before: readonly Part[]): number {
  const builtIn = before.findLastIndex(({ kind }) => kind === "type");
  if (builtIn >= 0) return builtIn;
  const star = before.findIndex(({ kind }) => kind === "pointer");
  const tag = before.findLastIndex(({ kind }) => kind === "tag");
  const doubt = (part: Part): number =>
    part.likeness + (isCall(part) ? 4 : 0) + (BRACKETING_MACRO.test(tokens.text(part.from)) ? part.likeness : 0);
  let best = -1;
  for (let at = tag + 1; at < (star < 0 ? before.length : star); at++) {
    if (isName(before[at]) && (best < 0 || doubt(before[at]) <= doubt(before[best]))) best = at;
  }
  return best;
}

/** Hides all names but the type and the declarator. Returns whether there is a type. */
export function hideMacros(
  tokens: PairedTokens,
  parts: readonly Part[],
  declarator: number,
  scope: Scope,
  needsType: boolean,
): boolean {
  const before = declarator < 0 ? parts : parts.slice(0, declarator);
  let type = needsType ? findType(tokens, before) : -1;
  if (type >= 0 && type === before.length - 1 && standsAlone(tokens, parts[type]) && parts[declarator]?.likeness > 1)
    type = -1;
  const macros = parts.filter((part, at) => isName(part) && at !== type && at !== declarator);
  // Only a modifier is trusted to be a macro in lower case, as in `local int f()`. Others may be typing errors.
  const isModifier = ({ from, to }: Part): boolean =>
    tokens.at(to).breaks === 0 &&
    type >= 0 &&
    from < parts[type].from &&
    (parts[type].kind === "type" || MODIFIER.test(tokens.text(from)));
  const isTrusted = (part: Part): boolean =>
    part.likeness > 0 ||
    isModifier(part) ||
    (scope.kind !== "block" &&
      tokens.after(part.from) === (isCall(part) ? part.list : part.to) &&
      (part.from < (parts[type]?.from ?? 0) ||
        (declarator >= 0 && isCall(parts[declarator]) && part.from < parts[declarator].from)));
  if (!macros.every(isTrusted)) return type >= 0;

  const leading = parts.findIndex((part) => !macros.includes(part));
  const lastApart = parts.findLastIndex((part, at) => at < leading && standsAlone(tokens, part));
  for (const part of macros) {
    const at = parts.indexOf(part);
    tokens.hide(part.from, part.to, { startsNext: at < leading && at > lastApart });
  }
  if (type >= 0 && isCall(parts[type]) && !isKnownTypeMacro(tokens, parts[type]))
    tokens.hide(parts[type].from, parts[type].to, { standIn: "T" });
  return type >= 0;
}

/** The C grammar knows `LIST(int) a`, with one type in the brackets. */
function isKnownTypeMacro(tokens: PairedTokens, { list, to }: Part): boolean {
  const parts = readParts(tokens, list + 1, to - 1, { kind: "parameter" });
  const types = parts.filter(({ kind }) => kind === "name" || kind === "type");
  const isOneType = types.length === 1 ? !isCall(types[0]) : !types.some(isName);
  return tokens.dialect === "c" && parts.at(-1)?.to === to - 1 && isOneType && parts[0].kind !== "pointer";
}

/** Whether a macro before a declaration is no part of it. */
export function standsAlone(tokens: PairedTokens, part: Part): boolean {
  const { breaks } = tokens.at(part.to);
  if (!isName(part) || breaks === 0) return false;
  return breaks > 1 || (part.likeness < 3 && (isCall(part) || BRACKETING_MACRO.test(tokens.text(part.from))));
}

/** As in a cast, or in a list of parameters. */
export function respellParameter(tokens: PairedTokens, from: number, to: number): void {
  const scope: Scope = { kind: "parameter" };
  const parts = readParts(tokens, from, to, scope);
  if (parts.length < 2) return;
  const declarator = findDeclarator(tokens, parts, false, false);
  hideMacros(tokens, parts, declarator, scope, true);
}
