// Mentions are read from the text around a name, and not from node types, so one set of rules holds under every parser.
// The text has its comments blanked. Bound every repeat that can cross another name, so that the time stays linear.
import type { FileTypes } from "./mentions/file-types.js";
import type { FunctionInfo } from "./splitter.js";

/** Text that stands just before a name, just after it, or both. */
export class Place {
  private readonly before?: RegExp;
  private readonly after?: RegExp;

  constructor(before?: RegExp, after?: RegExp) {
    this.before = before && new RegExp(`(?<=${before.source})`, "my");
    this.after = after && new RegExp(after.source, "my");
  }

  has(text: string, start: number, end: number): boolean {
    return fits(this.after, text, end) && fits(this.before, text, start);
  }

  /** What the groups capture, those before the name first. Empty if the name is not in this place. */
  read(text: string, start: number, end: number): (string | undefined)[] {
    const before = this.before ? matchAt(this.before, text, start) : NO_GROUPS;
    const after = before && this.after ? matchAt(this.after, text, end) : NO_GROUPS;
    return before && after ? before.slice(1).concat(after.slice(1)) : [];
  }
}

function fits(pattern: RegExp | undefined, text: string, at: number): boolean {
  if (!pattern) return true;
  pattern.lastIndex = at;
  return pattern.test(text);
}

const NO_GROUPS: readonly string[] = [];

function matchAt(pattern: RegExp, text: string, at: number): readonly string[] | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export const precededBy = (before: RegExp): Place => new Place(before);
export const followedBy = (after: RegExp): Place => new Place(undefined, after);
export const enclosedBy = (before: RegExp, after: RegExp): Place => new Place(before, after);

/** In `a.b = function f() {}`, the name is `b`, which is a member, and the holder is `a`. */
export interface Alias {
  readonly name: string;
  readonly isMember: boolean;
  readonly holder?: string;
}

/** A word that stands for a function's name after a receiver. The one group of `member` captures what is between them. */
export interface MemberSpelling {
  readonly word: string;
  readonly member: Place;
}

/** How a language mentions a function, a type or a package. */
export interface MentionRules {
  readonly ignoresCase?: boolean;
  /** What stands between a receiver or a qualifier and the name. The one group captures all of it. */
  readonly member: Place;
  /** Receivers that are the object itself, its class or its base. This is tested where `member` starts. */
  readonly self?: Place;
  /** Global. Its first group captures a variable that holds the object itself. */
  readonly selfAliases?: RegExp;
  /** Where a name is called, or is a function for another reason. */
  readonly call: Place;
  /** `this.f` is the method even where it is not called, since no field can have its name. */
  readonly membersAreValues?: boolean;
  /** A lone `f` that is not called is the function: only if it is no method, or in any case. */
  readonly namesAreValues?: "of functions" | "of methods too";
  /** A variable `f` does not hide the function from `f()`. */
  readonly callsIgnoreVariables?: boolean;
  /** Where the name is the function's, whatever else is said here. */
  readonly own?: readonly Place[];
  /** Where a qualified name is an overridden method, if the class is one that may have unknown bases. */
  readonly baseCall?: Place;
  /** Where `baseCall` cannot tell: whether a function may override one, and whether a qualifier is plainly no base. */
  readonly mayOverride?: (info: FunctionInfo) => boolean;
  readonly isNoBase?: (qualifier: string, info: FunctionInfo) => boolean;
  /** The qualifiers in a method that its file shows to be no bases of its class, which is named `owner`. */
  readonly noBasesInFile?: (owner: string, info: FunctionInfo, types: FileTypes) => readonly string[];
  /** Where a method is called through a class, as in `B.f(self)`. The one group captures the first argument. */
  readonly unboundCall?: Place;
  /** In a method, the parameter that holds the object itself or its class. */
  readonly selfParameter?: (info: FunctionInfo) => string | undefined;
  /** Where a name that a declared base qualifies is the overridden method. By default it is so anywhere. */
  readonly inheritedCall?: Place;
  /** What a function that has a name of its own is assigned to. */
  readonly alias?: (info: FunctionInfo) => Alias | undefined;
  /** For a name that a call spells otherwise, as `a.f = 1` does Ruby's `f=`. */
  readonly spelledAsMember?: (name: string) => MemberSpelling | undefined;
  /** Where the name is something else, such as a key, a label or a type. */
  readonly other?: readonly Place[];
  /** Only for speed: where the text alone shows that the name is code, and is not the function. Comments are not blanked. */
  readonly unrelated?: Place;
  /** Where a name with no receiver declares a variable. The parameters of a table's functions need no entry. */
  readonly bindings?: readonly Place[];
  /** How far a variable reaches. By default from its declaration to the end of the braces around it. */
  readonly variableScope?: "function" | "rest of function";
  /** By default, a method is a function that is declared in a type, or that has a receiver. */
  readonly isMethod?: (info: FunctionInfo) => boolean;
  /** Around a type's name where it is declared. The groups capture the lists of its bases. */
  readonly bases?: Place;
  /** The bases of a file's types, where they are not declared around their methods. */
  readonly basesInFile?: (text: string) => ReadonlyMap<string, readonly string[]>;
  /** The names by which a file qualifies its own functions. */
  readonly modules?: (file: string, text: string) => readonly string[];
  /** Where a name that may be in lower case is declared as a type, a module or a constant. */
  readonly declaration?: Place;
  /** Global. Its first group captures the name that a file declares as its package or namespace. */
  readonly packages?: RegExp;
  /** Global. Its first group captures the path that an import names. */
  readonly imports?: RegExp;
  /**
   * Global. It matches a whole import of another package. If its first group captures a path, and that starts with one
   * of the file's folders, the import is the project's own after all.
   */
  readonly otherImports?: RegExp;
  /** Where a type's name is qualified by what may be a package. */
  readonly inPackage?: Place;
  /** Both are global. The first group captures the include guard, and each macro that is defined or tested. */
  readonly guards?: Readonly<Record<"guard" | "macros", RegExp>>;
}

export const DOT = precededBy(/(?<!\.)(\.\s*)/);
export const PARENTHESIS = followedBy(/\s*\(/);

/** For a user's own language. Its table's `calls` and `ownReceivers` say more. */
export const PLAIN_RULES: MentionRules = {
  member: precededBy(/(?<!\.)((?:\.|->|::)\s*)/),
  call: PARENTHESIS,
};
