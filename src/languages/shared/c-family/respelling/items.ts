// Walks a file's statements and declarations by their brackets and semicolons, and respells the macros among them.
import { findDeclarator, hideMacros, respellParameter, standsAlone } from "./declarations.js";
import { respellBrackets } from "./expressions.js";
import { DIRECTIVE, isLoneDirective, MACRO_ARGUMENT } from "./lexer.js";
import type { PairedTokens } from "./paired-tokens.js";
import { declaresParameters, isName, readParts, type Part, type ItemScope } from "./parts.js";
import { LOOP_MACRO } from "./words.js";

const FILE: ItemScope = { kind: "file" };
const BLOCK: ItemScope = { kind: "block" };
const MACRO_STATEMENT = "macro_statement";
const HEADS = /^(?:if|for|while|switch|catch)$/;
const ACCESS = /^(?:public|protected|private|signals|Q_SIGNALS)$/;

export function respellItems(tokens: PairedTokens): void {
  new ItemReader(tokens).read();
}

class ItemReader {
  /** What is in braces has a scope by the position of its `{`. */
  private readonly scopes = new Map<number, ItemScope>();

  constructor(private readonly tokens: PairedTokens) {}

  read(): void {
    const { tokens } = this;
    this.readItems(0, tokens.lexemes.length, FILE);
    // Outer brackets come first, and have told what the inner ones are.
    for (let at = 0; at < tokens.lexemes.length; at++) {
      if (tokens.partner[at] < at) continue;
      const scope = this.scopes.get(at) ?? (this.holdsStatements(at) ? BLOCK : undefined);
      if (scope?.kind === "parameter") for (const { from, to } of tokens.listed(at)) respellParameter(tokens, from, to);
      else if (scope) this.readItems(at + 1, tokens.partner[at], scope);
      else respellBrackets(tokens, at);
    }
  }

  /** As the body of a lambda does, and an initializer does not. */
  private holdsStatements(opening: number): boolean {
    const { tokens } = this;
    if (tokens.text(opening) !== "{") return false;
    for (let at = opening + 1; at < tokens.partner[opening]; at = tokens.after(at)) {
      if (tokens.text(at) === ";" || HEADS.test(tokens.text(at))) return true;
    }
    return false;
  }

  private readItems(from: number, to: number, scope: ItemScope): void {
    for (let at = from; at < to;) at = Math.max(this.readItem(at, to, scope), at + 1);
  }

  /** Reads a statement or a declaration, or the start of one that holds another. Returns where the next one starts. */
  private readItem(at: number, to: number, scope: ItemScope): number {
    const { tokens } = this;
    const { text, kind } = tokens.at(at);
    if (kind === "directive" || /^(?:;|else|do|try)$/.test(text)) return at + 1;
    if (text === "{") return this.enter(at, BLOCK);
    if (HEADS.test(text)) {
      // As in `if constexpr (a)`.
      const list = tokens.wordKind(at + 1) && tokens.opens(at + 2, "(") ? at + 2 : at + 1;
      if (list > at + 1 && tokens.likeness(at + 1) > 0) tokens.hide(at + 1, list);
      return tokens.after(list);
    }
    if (text === "case") return this.skipTo(at, to, /^[:;]$/) + 1;
    // A macro for `public` or `private`.
    if (
      scope.kind === "class" &&
      tokens.likeness(at) > 1 &&
      tokens.text(at + 1) === ":" &&
      tokens.at(at + 2).breaks > 0
    ) {
      tokens.hide(at, at + 1, { standIn: "public" });
      return at + 2;
    }
    const isLabel = scope.kind === "block" || ACCESS.test(text);
    if (kind === "word" && isLabel && tokens.text(at + 1) === ":") return at + 2;
    if (text === "extern" && tokens.at(at + 1).kind === "string") {
      return tokens.text(at + 2) === "{" ? this.enter(at + 2, FILE) : at + 2;
    }
    if (tokens.dialect === "cpp") {
      if (text === "template") return tokens.opens(at + 1, "<") ? tokens.after(at + 1) : at + 1;
      if (text === "inline" && tokens.text(at + 1) === "namespace") return at + 1;
      if (text === "namespace") return this.readNamespace(at, to);
    }
    const afterMacro = scope.kind === "block" ? this.readMacroStatement(at, to) : undefined;
    return afterMacro ?? this.readDeclaration(at, to, scope, false);
  }

  private enter(opening: number, scope: ItemScope): number {
    this.scopes.set(opening, scope);
    // What follows a brace that is never closed is read as if it were not there.
    return this.tokens.after(opening);
  }

  /** Also hides the directives on the way, which the grammars know only between items. */
  private skipTo(from: number, to: number, stop: RegExp): number {
    const { tokens } = this;
    let at = from;
    for (; at < to && !stop.test(tokens.text(at)); at = tokens.text(at) === "<" ? at + 1 : tokens.after(at)) {
      if (tokens.at(at).kind !== "directive") continue;
      if (!isLoneDirective(tokens.at(at))) return at - 1;
      tokens.hide(at, at + 1, {}, DIRECTIVE);
    }
    return at;
  }

  private readNamespace(from: number, to: number): number {
    const { tokens } = this;
    const parts = readParts(tokens, from + 1, to, FILE);
    const end = parts.at(-1)?.to ?? from + 1;
    if (tokens.text(end) !== "{") return this.skipTo(end, to, /^;$/) + 1;
    for (const part of parts.filter(isName).slice(1)) tokens.hide(part.from, part.to);
    return this.enter(end, FILE);
  }

  /** A macro that starts a loop, or that is a statement with no semicolon. */
  private readMacroStatement(at: number, to: number): number | undefined {
    const { tokens } = this;
    if (tokens.wordKind(at) !== "name") return undefined;
    const end = tokens.afterCall(at);
    const hasList = end > at + 1;
    const next = tokens.at(end);
    const isLoop = hasList && (next.text === "{" || (LOOP_MACRO.test(tokens.text(at)) && next.kind === "word"));
    if (isLoop) {
      tokens.replace(at, "identifier", { standIn: "while", parentType: MACRO_STATEMENT });
      if (end === at + 3 || tokens.text(at + 2) === "...") tokens.insert(tokens.at(at + 1).end, "0");
      if (tokens.text(at + 2) === "...") tokens.replace(at + 2, "...");
      return end;
    }
    if (tokens.likeness(at) === 0) return undefined;
    if (next.text === "{" && (tokens.likeness(at) > 1 || (tokens.dialect === "cpp" && tokens.text(at) === "__try"))) {
      tokens.hide(at, end, { startsNext: true });
      return end;
    }
    const startsStatement = tokens.wordKind(end) === "statement";
    const startsLine = next.breaks > 0 && (next.kind === "word" || next.kind === "directive" || next.text === "::");
    const isType = !hasList && tokens.likeness(at) < 3 && /^[;,]$/.test(tokens.text(end + 1)) && !startsStatement;
    if (end < to && !startsStatement && (!startsLine || isType)) return undefined;
    tokens.insert(tokens.at(end - 1).end, ";", { parentType: MACRO_STATEMENT });
    return end;
  }

  /** Or an expression. `hasType` says that the body of a `struct` has just ended. */
  private readDeclaration(from: number, to: number, scope: ItemScope, hasType: boolean): number {
    const { tokens } = this;
    const parts = readParts(tokens, from, to, scope);
    const end = parts.at(-1)?.to ?? from;
    const stop = tokens.text(end);
    const afterMacros = scope.kind === "block" ? undefined : this.readLoneMacros(parts, end, to);
    if (afterMacros !== undefined) return afterMacros;

    const tag = parts.findLastIndex(({ kind }) => kind === "tag");
    const isPlain = (part: Part): boolean =>
      part.kind !== "pointer" &&
      part.kind !== "brackets" &&
      (part.list < 0 || (part.likeness > 1 && part !== parts.at(-1)));
    if (tag >= 0 && (stop === "{" || stop === ":") && parts.slice(tag).every(isPlain)) {
      return this.readClass(parts, tag, to, scope);
    }

    const oldStyle = tokens.dialect === "c" && scope.kind === "file" ? this.readOldStyle(parts, to) : undefined;
    if (oldStyle !== undefined) return oldStyle;
    const hasBody = scope.kind !== "block" && /^(?:\{|:|->|try|requires)$/.test(stop);
    const declarator = findDeclarator(tokens, parts, hasBody, hasType);
    const isExpression = scope.kind === "block" && !this.startsLikeDeclaration(parts);
    if (!isExpression && declarator >= 0) this.readHead(parts, declarator, scope, hasType, stop === "{");
    // The grammar knows `= delete` only in a class.
    if (scope.kind === "file" && stop === "=" && tokens.text(end + 1) === "delete")
      tokens.hide(end, end + 2, {}, "delete_method_clause");
    const isFunction = parts.slice(declarator).some(({ kind, list }) => list >= 0 || kind === "brackets");
    return hasBody && isFunction ? this.readBody(end, to) : this.skipTo(end, to, /^;$/) + 1;
  }

  /** Macros that no declaration follows, as before a `}`, a directive or `template`. */
  private readLoneMacros(parts: readonly Part[], end: number, to: number): number | undefined {
    const { tokens } = this;
    const { text: stop, kind } = tokens.at(end);
    const isCut = end >= to || kind === "directive" || (kind === "word" && stop !== "try" && stop !== "requires");
    if (!isCut) return undefined;
    // `module_init(f)` needs no semicolon, but among loose statements a call does.
    const mayBeCall = parts.at(0)?.from === 0 || /^(?:if|else|for|while|do|switch|return)$/.test(stop);
    const isMacro = (part: Part): boolean => isName(part) && (part.likeness > 0 || (part.list >= 0 && !mayBeCall));
    const firstOther = parts.findIndex((part) => !isMacro(part) || !standsAlone(tokens, part));
    const macros = parts.every(isMacro) ? parts : parts.slice(0, firstOther);
    for (const part of macros) {
      tokens.hide(part.from, part.to, { startsNext: stop === "template" && !standsAlone(tokens, part) });
    }
    return macros.at(-1)?.to;
  }

  /** Unlike `*p = A`, `a[B] & c` and `archive & FIELD(a) & FIELD(b)`. */
  private startsLikeDeclaration(parts: readonly Part[]): boolean {
    const [first, second, third, fourth] = parts.map(({ kind }): string | undefined => kind);
    if (!second || first === "pointer" || first === "brackets") return false;
    const isChain = second === "pointer" && third === "name" && fourth === "pointer" && parts[2].likeness < 3;
    return first !== "name" || (second !== "brackets" && !isChain);
  }

  private readHead(
    parts: readonly Part[],
    declarator: number,
    scope: ItemScope,
    hasType: boolean,
    hasBody: boolean,
  ): void {
    const { tokens } = this;
    const own = parts[declarator];
    const isTyped = hideMacros(tokens, parts, declarator, scope, !hasType && !own.needsNoType);
    // With a specifier, the grammar takes `A::operator` for a type.
    const name = own.needsNoType ? tokens.lexemes.slice(own.from + 1, own.list) : [];
    if (name.some(({ text }) => text === "operator")) {
      for (const { kind, from } of parts.slice(0, declarator)) {
        if (kind === "specifier") tokens.replace(from, tokens.text(from), { startsNext: true });
      }
    }
    // Old C leaves out `int`, and so do tables of functions whose first line was lost.
    if (tokens.dialect === "c" && hasBody && !isTyped && scope.kind === "file") {
      const first = parts.find((part) => part === own || part.kind === "pointer") as Part;
      tokens.insert(tokens.at(first.from).start, "int ");
    }
    // As in `TEST_CASE("a") { }`, which would be read as a call that lacks its semicolon.
    if (hasBody && !isTyped && own.likeness > 0 && own.list >= 0 && scope.kind !== "block") {
      for (const { from, to } of tokens.listed(own.list)) {
        if (/^(?:string|number)$/.test(tokens.at(from).kind)) tokens.hide(from, to, { standIn: "a" }, MACRO_ARGUMENT);
      }
    }
    const lists = parts.slice(declarator).filter(({ kind, from }) => kind === "brackets" && tokens.text(from) === "(");
    if (own.kind === "brackets") this.readInnerDeclarator(own.from);
    const list = lists.length > 0 ? (lists.at(-1) as Part).from : own.list;
    if (list >= 0 && list !== own.from && (scope.kind !== "block" || lists.length > 0)) {
      this.scopes.set(list, { kind: "parameter" });
    }
  }

  /** As in `int (WINAPI *f)(void)`. */
  private readInnerDeclarator(opening: number): void {
    const { tokens } = this;
    if (tokens.likeness(opening + 1) > 0 && tokens.text(opening + 2) === "*") tokens.hide(opening + 1, opening + 2);
  }

  /** Goes past a trailing return type, a constraint or the members' initializers. */
  private readBody(from: number, to: number): number {
    const { tokens } = this;
    let hasInitializers = false;
    for (let at = from; at < to; at = tokens.after(at)) {
      const text = tokens.text(at);
      if (text === ";") return at + 1;
      if (tokens.at(at).kind === "directive") return at;
      hasInitializers ||= text === ":";
      if (text === "{" && (!hasInitializers || /^(?:[)}]|\.\.\.)$/.test(tokens.text(at - 1))))
        return this.enter(at, BLOCK);
    }
    return to;
  }

  private readClass(parts: readonly Part[], tag: number, to: number, scope: ItemScope): number {
    const { tokens } = this;
    const names = parts.slice(tag).filter(isName);
    const name = names.findLast(({ likeness }) => likeness === 0) ?? names.findLast(({ list }) => list < 0);
    for (const [at, part] of parts.entries()) {
      if (!isName(part) || part === name || (part.likeness === 0 && at > tag)) continue;
      tokens.hide(part.from, part.to, { startsNext: at === 0 && !standsAlone(tokens, part) });
    }
    const opening = this.skipTo(parts[parts.length - 1].to, to, /^[{;]$/);
    if (!tokens.opens(opening, "{")) return opening + 1;
    if (!parts.some(({ from }) => tokens.text(from) === "enum")) {
      let last = name?.from ?? -1;
      for (let at = last; name && at < name.to; at = tokens.after(at)) if (tokens.wordKind(at)) last = at;
      this.enter(opening, { kind: "class", className: tokens.text(last) });
    }
    const next = tokens.after(opening);
    // Another type here means that a semicolon is missing.
    const isTag = readParts(tokens, next, to, scope).some(({ kind }) => kind === "tag");
    return isTag ? next : this.readDeclaration(next, to, scope, true);
  }

  /** In `char *f(a) int a; { }` the grammar knows the declarations, but not with a `*` or no type before the name. */
  private readOldStyle(parts: readonly Part[], to: number): number | undefined {
    const { tokens } = this;
    const declarator = parts.findLastIndex(
      ({ list }, at) => list >= 0 && at < parts.length - 2 && this.listsNames(list),
    );
    if (declarator < 0) return undefined;
    const own = parts[declarator];
    let at = own.to;
    for (let count = tokens.listed(own.list).length; count > 0 && tokens.text(at) !== "{"; count--) {
      while (at < to && !/^[;{]$/.test(tokens.text(at))) at = tokens.after(at);
      if (tokens.text(at++) !== ";") return undefined;
    }
    if (tokens.text(at) !== "{") return undefined;
    const head = parts.slice(0, declarator + 1);
    this.readHead(head, declarator, FILE, false, true);
    for (const { kind, from } of head) if (kind === "pointer") tokens.replace(from, "*");
    this.readItems(own.to, at, { kind: "class" });
    return this.enter(at, BLOCK);
  }

  private listsNames(list: number): boolean {
    const { tokens } = this;
    const isLoneName = ({ from, to }: { from: number; to: number }): boolean =>
      to === from + 1 && tokens.wordKind(from) === "name";
    return !declaresParameters(tokens, list) && tokens.listed(list).every(isLoneName);
  }
}
