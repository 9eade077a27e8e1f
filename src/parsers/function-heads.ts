import type { Tree } from "../tree/tree.js";
import type { Span } from "./mentions/spans.js";
import type { FunctionInfo } from "./splitter.js";

/** The start of a function, as the text shows it when the tree does not. */
export interface FunctionHead {
  /** Offsets of its name. */
  readonly start: number;
  readonly end: number;
  /** The offset of the keyword that it starts with, if any. */
  readonly keyword?: number;
  /** The offset of what opens its body, where that was seen. */
  readonly body?: number;
}

/** The code around a name: the line that its own is indented under, and its own line before and after it. */
export interface Surroundings {
  readonly heading: string;
  readonly before: string;
  readonly after: string;
}

export type Branching = "if" | "else" | "endif";

/** How to find a language's functions in a file with syntax errors. */
export interface HeadRules {
  /** `code` is the file's text without what is in its comments and literals. Offsets are the same in both. */
  readonly find: (code: string) => Iterable<FunctionHead>;
  /**
   * What may be left of a head that has lost a token, from where its name would be to its body. It is a function only if
   * it has an error, and is no part of another.
   */
  readonly findBroken?: (code: string) => Iterable<Span>;
  /** Whether what looks like a head stands where none can, as in a condition. */
  readonly isMisplaced?: (surroundings: Surroundings) => boolean;
  /** The name nodes of the functions that a macro holds as tokens. They are counted in sound files too. */
  readonly findInMacros?: (tree: Tree) => number[];
  /** A keyword stands before a function's name, so `find` misses no whole head. */
  readonly hasKeyword?: boolean;
  /** A type stands before a function's name, so `find` misses few heads, and no function is named in a list. */
  readonly hasTypeFirst?: boolean;
  /** Node types whose text holds no function, whatever it looks like, such as a macro's arguments. */
  readonly opaque?: readonly string[];
  /** Matches the line, as it is written, that opens such a node, which an error may hide from the grammar. */
  readonly opaqueHeading?: RegExp;
  /** Heredocs and the like, whose ends the text shows by itself. They are ascending, and do not overlap. */
  readonly findLiterals?: (text: string) => readonly Span[];
  /** Matches the lines that are for a preprocessor. It must be global. */
  readonly directives?: RegExp;
  /** The part that such a line has in a conditional, if any. */
  readonly branching?: (directive: string) => Branching | undefined;
  /** Matches the line above a class's members, where the grammar reads a method otherwise than a function. */
  readonly classHeading?: RegExp;
  /** Matches a line that opens a block, in a language where indentation alone ends one. */
  readonly opensBlock?: RegExp;
  /** Matches a line that ends a function's body or starts a clause of it, where words do that. */
  readonly endsBody?: RegExp;
  /** Whether a function was written as a member, and has been read as a statement. */
  readonly isStrayMember?: (info: FunctionInfo) => boolean;
  /** The types of function that never start a statement. One that does was declared, and has been misread. */
  readonly expressions?: readonly string[];
  /** Matches the keywords that a parser takes for a function's name, once it has lost its place. */
  readonly notNames?: RegExp;
}
