// Macros within expressions. Their arguments need be no expressions, and they may stand for anything.
import { hideMacros, respellParameter } from "./declarations.js";
import type { ErrorTest } from "./error-test.js";
import { DIRECTIVE, isLoneDirective, MACRO_ARGUMENT } from "./lexer.js";
import type { PairedTokens } from "./paired-tokens.js";
import { readParts } from "./parts.js";

const OPERATOR = /^[-+*/%&|^<>=!]+$/;

/** For brackets that hold no statements, declarations or parameters. */
export function respellBrackets(tokens: PairedTokens, opening: number): void {
  const closing = tokens.partner[opening];
  for (let at = opening + 1; at < closing; at = tokens.after(at)) {
    if (isLoneDirective(tokens.at(at))) tokens.hide(at, at + 1, {}, DIRECTIVE);
  }
  if (tokens.text(opening) !== "(") return;
  const isCall = tokens.wordKind(opening - 1) === "name";
  const items = tokens.listed(opening);
  if (items.length === 1 && respellCast(tokens, opening)) return;
  for (const { from, to } of items) {
    const isOperator = items.length > 1 && to === from + 1 && OPERATOR.test(tokens.text(from));
    if (isCall && (isOperator || (to > from && tokens.text(to - 1) === ";")))
      tokens.hide(from, to, { standIn: "a" }, MACRO_ARGUMENT);
    if (!isType(tokens, from, to)) continue;
    if (!isCall) respellParameter(tokens, from, to);
    else if (mayTakeTypes(tokens, opening)) tokens.hide(from, to, { standIn: "a" }, MACRO_ARGUMENT);
  }
}

/** In `(__force u32) a`, the second word is no parameter's name. */
function respellCast(tokens: PairedTokens, opening: number): boolean {
  const [closing, scope] = [tokens.partner[opening], { kind: "parameter" } as const];
  const isAfterOperand =
    /^[)\]>]$/.test(tokens.text(opening - 1)) ||
    (tokens.wordKind(opening - 1) && tokens.text(opening - 1) !== "return");
  const isBeforeOperand =
    /^(?:name|statement)$/.test(tokens.wordKind(closing + 1) ?? "") ||
    tokens.at(closing + 1).kind === "number" ||
    /^[(~*&]$/.test(tokens.text(closing + 1));
  const parts = isAfterOperand || !isBeforeOperand ? [] : readParts(tokens, opening + 1, closing, scope);
  if (
    parts.length < 2 ||
    parts.at(-1)?.to !== closing ||
    !parts.every(({ kind }) => kind !== "pointer" && kind !== "brackets")
  )
    return false;
  hideMacros(tokens, parts, -1, scope, true);
  return true;
}

/** Whether the tokens are a type and cannot be an expression, as in `va_arg(list, char *)`. */
function isType(tokens: PairedTokens, from: number, to: number): boolean {
  const parts = readParts(tokens, from, to, { kind: "parameter" });
  const last = parts.at(-1);
  if (parts.length < 2 || last?.to !== to || parts[0].kind === "pointer") return false;
  if (parts.some(({ kind }) => kind === "brackets") || tokens.text(last.from) === "...") return false;
  return last.kind !== "name" || parts.at(-2)?.kind === "tag";
}

/** Not so a prototype, a C++ type such as `R(const A&)`, or what the grammars know. */
function mayTakeTypes(tokens: PairedTokens, list: number): boolean {
  const name = tokens.text(list - 1);
  if (name === "offsetof" || (tokens.dialect === "cpp" && tokens.likeness(list - 1) === 0 && name !== "va_arg"))
    return false;
  // `LIST(char *) a`
  const next = tokens.after(list);
  if (
    tokens.dialect === "c" &&
    tokens.listed(list).length === 1 &&
    (tokens.wordKind(next) || tokens.text(next) === "*")
  )
    return false;
  let at = list - 2;
  while (tokens.text(at) === "*") at--;
  const kind = tokens.wordKind(at);
  return kind === undefined || kind === "statement" || (kind === "name" && at < list - 2);
}

/** As in `"a" QUOTE(b) "c"`. The grammars know only a macro without arguments there, and not as the second piece. */
export function respellStrings(tokens: PairedTokens): void {
  for (let at = 0; at < tokens.lexemes.length; at++) {
    if (tokens.wordKind(at) !== "name" || tokens.text(at) === "operator") continue;
    const isAfterString = tokens.at(at - 1).kind === "string" && !/^(?:extern|operator)$/.test(tokens.text(at - 2));
    const end = tokens.afterCall(at);
    const isBeforeString = tokens.at(end).kind === "string";
    // In C++, `"a"s` has a suffix.
    const isSuffix = tokens.at(at - 1).end === tokens.at(at).start && !isBeforeString;
    const isSecond = isAfterString
      ? tokens.dialect === "cpp" && !isSuffix
      : isBeforeString && tokens.likeness(at - 1) > 0;
    const isUnknown = end > at + 1 ? isAfterString || isBeforeString : isSecond;
    if (!isUnknown) continue;
    tokens.hide(at, end, { standIn: '""' });
    at = end - 1;
  }
}

/** What is valid in other places is respelled only where the grammar still finds an error. */
export function respellAtErrors(tokens: PairedTokens, hasError: ErrorTest): void {
  const touches = (from: number, to: number): boolean => hasError(tokens.at(from).start, tokens.at(to - 1).end);
  // The innermost macro around an error is the one to blame.
  let blamed = Infinity;
  for (let at = tokens.lexemes.length - 1; at >= 0; at--) {
    if (isLoneDirective(tokens.at(at)) && touches(at, at + 1)) tokens.hide(at, at + 1, {}, DIRECTIVE);
    if (tokens.likeness(at) === 0) continue;
    const end = tokens.afterCall(at);
    const next = tokens.at(end);
    // At the end of a line, it is likelier that a semicolon is missing.
    const isBesideWord =
      tokens.wordKind(end) !== "statement" &&
      next.kind !== "sign" &&
      next.kind !== "directive" &&
      (next.breaks === 0 || /^[{,()]$/.test(tokens.text(at - 1)));
    if (
      isBesideWord &&
      tokens.likeness(at) > 1 &&
      !tokens.isHidden(at) &&
      !tokens.isHidden(end) &&
      touches(at, end + 1)
    ) {
      tokens.hide(at, end);
    } else if (end > at + 1 && blamed >= end && !tokens.isHidden(at) && touches(at + 1, end)) {
      hideArguments(tokens, at + 1, touches);
      blamed = at;
    }
  }
}

function hideArguments(tokens: PairedTokens, list: number, touches: (from: number, to: number) => boolean): void {
  const items = tokens.listed(list);
  for (const { from, to } of items) {
    if (from === to && items.length > 1) tokens.insert(tokens.at(from).start, "a");
    else if (from < to && touches(from - 1, to + 1)) tokens.hide(from, to, { standIn: "a" }, MACRO_ARGUMENT);
  }
}
