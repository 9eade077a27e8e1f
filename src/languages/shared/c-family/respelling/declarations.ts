// A declaration has one type and one name. Any more words than that are macros, and their spelling tells which.
import type { PairedTokens } from "./paired-tokens.js";
import {
  declaresParameters,
  isCall,
  isName,
  isPointerInBrackets,
  readParts,
  type Part,
  type ItemScope,
} from "./parts.js";
import { BRACKETING_MACRO, MODIFIER } from "./words.js";

/** The position among the parts of what is declared, or -1 if that has no name. `hasBody` is for a function's. */
export function findDeclarator(
  tokens: PairedTokens,
  parts: readonly Part[],
  hasBody: boolean,
  hasType: boolean,
): number {
  const evident = findEvidentDeclarator(tokens, parts);
  if (evident !== undefined) return evident;

  // Only a name after the last sign of a type can be it.
  const lastName = parts.findLastIndex(isName);
  const typeEnd = parts.findLastIndex(
    (part, at) =>
      part.kind === "type" ||
      part.kind === "tag" ||
      (at < lastName && (part.kind === "specifier" || isStar(tokens, part))),
  );
  const isTyped = hasType || parts.slice(0, typeEnd + 1).some(({ kind }) => kind === "type" || kind === "name");
  const names = parts.slice(typeEnd + 1).filter(isName);
  const declarator =
    (hasBody ? likeliestFunction(tokens, names, isTyped) : undefined) ?? leastLikeMacro(names.slice(isTyped ? 0 : 1));
  return declarator ? parts.indexOf(declarator) : -1;
}

function findEvidentDeclarator(tokens: PairedTokens, parts: readonly Part[]): number | undefined {
  const special = parts.findIndex(({ needsNoType }) => needsNoType);
  if (special >= 0) return special;
  // `PREFIX(name)(int a)` and `T (*name)(int a)`
  const brackets = parts.findIndex(({ kind, from }) => kind === "brackets" && tokens.text(from) === "(");
  if (brackets > 0) {
    return isCall(parts[brackets - 1]) && !isPointerInBrackets(tokens, parts[brackets].from) ? brackets - 1 : brackets;
  }
  // `f(int a) const& MACRO`
  const last = parts.findLastIndex((part) => part.kind === "type" || (isName(part) && part.likeness === 0));
  if (last >= 0 && isCall(parts[last]) && declaresParameters(tokens, parts[last].list)) return last;
  // `char FAR *`
  const lastName = parts.findLastIndex(isName);
  const endsInStar = parts.slice(lastName + 1).some((part) => isStar(tokens, part) && tokens.wordKind(part.from - 1));
  return endsInStar ? -1 : undefined;
}

function likeliestFunction(tokens: PairedTokens, names: readonly Part[], isTyped: boolean): Part | undefined {
  const calls = names.filter(isCall);
  const plain = calls.findLast(({ likeness }) => likeness === 0);
  const declaring = calls.find((call) => (isTyped || call !== names[0]) && declaresParameters(tokens, call.list));
  // In `T count GUARDED_BY(lock) {0};` the braces are no body.
  const hasVariable = names.filter((name) => name.likeness === 0 && !isCall(name)).length > (isTyped ? 0 : 1);
  return plain ?? declaring ?? (hasVariable ? undefined : calls.at(isTyped ? 0 : -1));
}

/** Of plain names the last, since modifiers come first. Of macros the first, since attributes come last. */
function leastLikeMacro(names: readonly Part[]): Part | undefined {
  const least = Math.min(...names.map(({ likeness }) => likeness));
  return names.filter(({ likeness }) => likeness === least).at(least === 0 ? -1 : 0);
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
  scope: ItemScope,
  needsType: boolean,
): boolean {
  const before = declarator < 0 ? parts : parts.slice(0, declarator);
  let type = needsType ? findType(tokens, before) : -1;
  // A macro on the line before `TEST(a, b) { }` is not its type.
  if (type >= 0 && type === before.length - 1 && standsAlone(tokens, parts[type]) && parts[declarator]?.likeness > 1)
    type = -1;
  const macros = parts.filter((part, at) => isName(part) && at !== type && at !== declarator);
  if (!macros.every((part) => mayBeMacro(tokens, part, scope, parts[type], parts[declarator]))) return type >= 0;

  const leading = parts.findIndex((part) => !macros.includes(part));
  const lastApart = parts.findLastIndex((part, at) => at < leading && standsAlone(tokens, part));
  for (const part of macros) {
    const at = parts.indexOf(part);
    tokens.hide(part.from, part.to, { startsNext: at < leading && at > lastApart });
  }
  if (type >= 0 && isCall(parts[type]) && parts[type].likeness > 0 && !isKnownTypeMacro(tokens, parts[type]))
    tokens.hide(parts[type].from, parts[type].to, { standIn: "T" });
  return type >= 0;
}

/** A word too many may also be a typing error, which must stay an error. */
function mayBeMacro(tokens: PairedTokens, part: Part, scope: ItemScope, type?: Part, declarator?: Part): boolean {
  const word = tokens.text(part.from);
  const isAfterName = declarator !== undefined && part.from > declarator.from;
  // In `int a UNUSED;` but not in `int a ZERO;`.
  if (isAfterName && scope.kind === "block")
    return isCall(part) ? part.likeness > 0 : part.likeness === 3 || word.startsWith("_");
  if (part.likeness > 0) return true;
  if (isAfterName || (isCall(part) ? part.list : part.to) !== part.from + 1) return false;

  const isBeforeType = type !== undefined && part.from < type.from;
  // As in `vector unsigned a` and `z_const T a`.
  if (scope.kind === "block")
    return isBeforeType && tokens.at(part.to).breaks === 0 && (type.kind === "type" || MODIFIER.test(word));
  // As in `local T f()` and `void notrace f()`. In C++ it is likelier that a `::` is missing.
  const isPlaced = isBeforeType || (declarator !== undefined && isCall(declarator));
  return (
    isPlaced &&
    (MODIFIER.test(word) ||
      isCall(part) ||
      (word === word.toLowerCase() && (tokens.dialect === "c" || type?.kind === "type")))
  );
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
  const word = tokens.text(part.from);
  // `EXPORT_SYMBOL(f)` is about what came before, unlike `DEPRECATED("why")` and `__printf(1, 2)`.
  const isAttribute = word.startsWith("__") || (part.likeness === 3 && !(isCall(part) && word.includes("EXPORT")));
  return breaks > 1 || (!isAttribute && (isCall(part) || BRACKETING_MACRO.test(word)));
}

/** As in a cast, or in a list of parameters. */
export function respellParameter(tokens: PairedTokens, from: number, to: number): void {
  const scope: ItemScope = { kind: "parameter" };
  const parts = readParts(tokens, from, to, scope);
  if (parts.length < 2) return;
  const declarator = findDeclarator(tokens, parts, false, false);
  hideMacros(tokens, parts, declarator, scope, true);
}
