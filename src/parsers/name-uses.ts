// Decides which occurrences of a function's name are that function, or the one that it overrides.
import { splitSubtokens } from "../tree/normalization.js";
import { MASK_TOKEN } from "../tree/tree.js";
import { enclosedBy, followedBy, PLAIN_RULES, precededBy, type MentionRules, type Place } from "./mention-rules.js";
import { Occurrences, type FileTree, type Mention, type Occurrence } from "./mentions/occurrences.js";
import type { Owners } from "./mentions/owners.js";
import { apart, findWord, firstEndingAfter, isWithin, type Span } from "./mentions/spans.js";
import {
  declaredScope,
  DEEPEST_NAME,
  namesInnerFunction,
  roleInFunction,
  type VariableScope,
} from "./mentions/variables.js";
import type { FunctionInfo } from "./splitter.js";

export const masks = ["declaration", "recursive", "all"] as const;
export type Mask = (typeof masks)[number];

/** Reads a label's `mask` option. Undefined if that is `none` or absent. */
export function maskOf(option: unknown): Mask | undefined {
  return masks.find((mask) => mask === option);
}

/** The mentions to mask, the declaration first. `owners` is called only if it may be needed. */
export function findNameUses(
  file: FileTree,
  info: FunctionInfo,
  mask: Mask,
  rules: MentionRules,
  owners: () => Owners,
): Mention[] {
  const { tree } = file;
  const { nameNode } = info;
  const mentions: Mention[] = [
    { start: tree.start[nameNode.index], end: tree.end[nameNode.index], nodes: [nameNode.index] },
  ];
  if (mask === "declaration") return mentions;
  addRepeats(mentions, file, info, mask, rules, owners);
  addOtherSpellings(mentions, file, info, mask, rules, owners);
  const alias = rules.alias && owners().alias;
  // `$f` has the word `f` in it, and mentions must not overlap.
  if (alias && findWord(info.name, alias.name).length + findWord(alias.name, info.name).length === 0) {
    const ofAlias = { ...owners(), isMethod: alias.isMember };
    addRepeats(mentions, file, { ...info, name: alias.name }, mask, rules, () => ofAlias);
  }
  return mentions;
}

function addRepeats(
  mentions: Mention[],
  file: FileTree,
  info: FunctionInfo,
  mask: Mask,
  rules: MentionRules,
  owners: () => Owners,
): void {
  const { name } = info;
  // A constructor's name is its class's, and stored code, which may be mined again, is masked already.
  const takesAll = mask === "all" || name === MASK_TOKEN || (info.isConstructor && owners().names.includes(name));
  const spans = findRepeats(info, rules, takesAll);
  if (spans.length === 0) return;

  const found = new Occurrences(file, info.node.index, spans);
  const uses = NAME.test(name) ? new NameUses(file, info, rules, found, owners) : undefined;
  for (const use of found.all) {
    if ((takesAll && use.kind === "name") || name === MASK_TOKEN || uses?.isOwn(use)) mentions.push(use);
  }
}

function addOtherSpellings(
  mentions: Mention[],
  file: FileTree,
  info: FunctionInfo,
  mask: Mask,
  rules: MentionRules,
  owners: () => Owners,
): void {
  const spelling = rules.spelledAsMember?.(info.name);
  if (!spelling) return;
  const known = apart(mentions);
  const spans = findWord(spelling.word, info.node.text, file.tree.start[info.node.index]);
  const found = new Occurrences(file, info.node.index, spans);
  const uses = new NameUses(file, info, rules, found, owners);
  for (const use of found.all) {
    if (isWithin(known, use) || !found.isAt(spelling.member, use)) continue;
    if (mask === "all" || uses.hasOwnReceiver(use, spelling.member)) mentions.push(use);
  }
}

/** An operator is no name: `a + b` within `+` is mostly another's. */
const NAME = /[\w$\u00c0-\uffff]/;

/** Where the name stands again in the function's text. This runs for every sample, so it has plain loops. */
function findRepeats(info: FunctionInfo, rules: MentionRules, takesAll: boolean): Span[] {
  const { name, node, nameNode } = info;
  const { text, start, end } = node.tree;
  const spans = rules.ignoresCase
    ? findWord(lowerCase(name), lowerCase(node.text), start[node.index])
    : findWord(name, node.text, start[node.index]);
  const repeats: Span[] = [];
  for (const span of spans) {
    if (span.start >= start[nameNode.index] && span.start < end[nameNode.index]) continue;
    const isUnrelated = !takesAll && rules.unrelated?.has(text, span.start, span.end);
    // A class whose name is in lower case looks like a variable, and a snippet does not show its class.
    if (!isUnrelated || !info.enclosing || /^[a-z]/.test(info.enclosing.name ?? "")) repeats.push(span);
  }
  return repeats;
}

/** Only ASCII, so that no offset changes. */
function lowerCase(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** The word before a member's operator, and its type arguments or the bracket that ends `(*A)`. */
const QUALIFIER = precededBy(
  /(?<![\w$@])([\w$\u00c0-\uffff]{1,200})(\s*(?:::)?<[^;{}()]{0,200}?>|(?<=\(\*\w+)\))?(\s*)/,
);
const WORD_OF_TEXT = precededBy(/(?<![\w$])([\w$]{1,200})(?:\.|::|#|->)/);
/** A string that is just the name, that shows a call of it, or that starts with it as a message's tag. */
const AS_CODE = [enclosedBy(/["'`]/, /\\?["'`]|:(?![:/])/), followedBy(/\(/)];

const PLAIN_RECEIVERS = ["this", "self", "super"];

class NameUses {
  private aliases?: ReadonlySet<string>;
  private knownInner?: ReadonlySet<Occurrence>;
  private knownOwners?: Owners;
  private knownScopes?: { readonly declarations: Set<Occurrence>; readonly scopes: VariableScope[] };

  constructor(
    private readonly file: FileTree,
    private readonly info: FunctionInfo,
    private readonly rules: MentionRules,
    private readonly found: Occurrences,
    private readonly findOwners: () => Owners,
  ) {}

  private get owners(): Owners {
    return (this.knownOwners ??= this.findOwners());
  }

  /** The declarations of inner functions that have this one's name. They give it away, and so do their uses. */
  private get inner(): ReadonlySet<Occurrence> {
    const { file, found, rules } = this;
    // In `const f = () => 1`, the name lies outside the function's node.
    const isBound = (use: Occurrence): boolean => found.isAtAny(rules.own, use) && found.isAtAny(rules.bindings, use);
    const isInner = (use: Occurrence): boolean => namesInnerFunction(file.tree, file.syntax, use) || isBound(use);
    return (this.knownInner ??= new Set(found.all.filter((use) => this.isAlone(use) && isInner(use))));
  }

  private isAlone(use: Occurrence): boolean {
    return use.kind === "name" && !this.found.isAt(this.rules.member, use);
  }

  isOwn(use: Occurrence): boolean {
    const { found, rules } = this;
    if (use.kind === "text") return this.isOwnInText(use);
    if (found.isAtAny(rules.own, use)) return true;
    if (use.kind === "part" || found.isAtAny(rules.other, use)) return false;
    const listed = this.listedReceiver(use);
    if (listed !== undefined) return listed === "" || this.isOwnReceiver(listed);
    const [operator] = found.read(rules.member, use);
    const isCalled = found.isAt(rules.call, use);
    if (operator === undefined) return this.isOwnAlone(use, isCalled);
    return (isCalled || rules.membersAreValues === true) && this.isOwnMember(use, use.start - operator.length);
  }

  hasOwnReceiver(use: Occurrence, member: Place): boolean {
    const [operator] = this.found.read(member, use);
    return operator !== undefined && this.isOwnMember(use, use.start - operator.length);
  }

  /** A name of several words is never prose. */
  private isOwnInText({ start, end }: Span): boolean {
    const { name } = this.info;
    const { text } = this.file.tree;
    if (name.includes("_") || splitSubtokens(name).length > 1) return true;
    if (AS_CODE.some((place) => place.has(text, start, end))) return true;
    const [qualifier] = WORD_OF_TEXT.read(text, start, end);
    return qualifier !== undefined && this.isOwner(qualifier);
  }

  private isOwnAlone(use: Occurrence, isCalled: boolean): boolean {
    const { file, rules, info } = this;
    if (!isCalled) {
      if (rules.namesAreValues && this.inner.has(use)) return true;
      if (!rules.namesAreValues || use.start < file.tree.start[info.nameNode.index]) return false;
      if (rules.namesAreValues === "of functions" && this.owners.isMethod && this.inner.size === 0) return false;
    }
    if (roleInFunction(file.tree, file.syntax, use)) return namesInnerFunction(file.tree, file.syntax, use);
    const { declarations, scopes } = (this.knownScopes ??= this.findScopes());
    if (declarations.has(use)) return false;
    if (isCalled && rules.callsIgnoreVariables) return true;
    const scope = scopes.at(firstEndingAfter(scopes, use.start));
    return !scope || use.start < (isCalled ? scope.callsFrom : scope.start);
  }

  /** The scopes are ascending, and none is within another. */
  private findScopes(): { declarations: Set<Occurrence>; scopes: VariableScope[] } {
    const { file, rules, found } = this;
    const declarations = new Set<Occurrence>();
    const scopes: VariableScope[] = [];
    for (const use of rules.namesAreValues ? found.all : []) {
      if (!this.isAlone(use) || this.inner.has(use) || found.isAtAny(rules.own, use)) continue;
      const scope = declaredScope(file.tree, file.syntax, rules, found, use);
      if (!scope) continue;
      declarations.add(use);
      if (scope.end > (scopes.at(-1)?.end ?? 0)) scopes.push(scope);
    }
    return { declarations, scopes };
  }

  /** `at` is where the receiver ends. */
  private isOwnMember(use: Occurrence, at: number): boolean {
    const { found, rules } = this;
    const place = { start: at, end: at };
    if (found.isAt(rules.self, place)) return true;
    const [object] = rules.unboundCall ? found.read(rules.unboundCall, use) : [];
    const [word, typeArguments = "", space = ""] = found.read(QUALIFIER, place);
    if (object !== undefined && this.isOwnObject(object) && !this.owners.noBases?.includes(word ?? "")) return true;
    if (word === undefined) return false;
    const start = at - word.length - typeArguments.length - space.length;
    const [operator] = found.read(rules.member, { start, end: start });
    if (operator === undefined) {
      if (this.isSelfWord(word)) return true;
    } else {
      // `node.self` is another object, and so is a field that is named as the class.
      const before = start - operator.length;
      if (!operator.startsWith("::") && found.isAt(rules.self, { start: before, end: before })) return false;
    }
    if (word === this.info.self) return false;
    const { names, bases, noBases, mayInherit } = this.owners;
    if (this.isAmong(names, word)) return true;
    if (this.isAmong(bases, word)) return !rules.inheritedCall || found.isAt(rules.inheritedCall, use);
    if (noBases?.includes(word)) return false;
    return mayInherit && found.isAt(rules.baseCall, use) && !rules.isNoBase?.(word, this.info);
  }

  /** The receiver, empty for none, where the table of a user's own grammar lists the call. */
  private listedReceiver({ nodes: [name] }: Occurrence): string | undefined {
    const { tree, syntax } = this.file;
    for (let call = name, steps = 0; call >= 0 && steps < DEEPEST_NAME; call = tree.parent[call], steps++) {
      const rule = syntax.calls[tree.type[call]];
      if (rule?.name.first(tree, call) !== name) continue;
      const receiver = rule.receiver.first(tree, call);
      return receiver < 0 ? "" : tree.textOf(receiver);
    }
    return undefined;
  }

  private isOwnReceiver(receiver: string): boolean {
    return this.isOwnObject(receiver) || this.isOwner(receiver);
  }

  private isOwnObject(text: string): boolean {
    return this.isSelfWord(text) || !!this.rules.self?.has(text, text.length, 0);
  }

  private isSelfWord(word: string): boolean {
    const { rules, info, file, found } = this;
    const listed = file.syntax.ownReceivers ?? (rules === PLAIN_RULES ? PLAIN_RECEIVERS : undefined);
    if (word === info.self || listed?.includes(word)) return true;
    if (word === rules.selfParameter?.(info) && this.owners.isMethod) return true;
    if (!rules.selfAliases) return false;
    this.aliases ??= new Set(Array.from(found.code.matchAll(rules.selfAliases), ([, alias]) => alias));
    return this.aliases.has(word);
  }

  private isOwner(word: string): boolean {
    return this.isAmong(this.owners.names, word) || this.isAmong(this.owners.bases, word);
  }

  private isAmong(names: readonly string[], word: string): boolean {
    return this.rules.ignoresCase ? names.some((name) => lowerCase(name) === lowerCase(word)) : names.includes(word);
  }
}
