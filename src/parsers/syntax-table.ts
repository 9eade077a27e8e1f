import type { TreeNode } from "../tree/tree.js";

/**
 * The one notation for places in a tree. A path is steps joined by `/`, and each step picks children:
 *
 *     block            by type             @body       by field           block@body   by both
 *     a|b|@c           any of these        !a|b        none of these      *            all
 *     a|b[0], *[-1]    one by position     ..          the parent         .            the node itself
 *
 * A list gives what each of its paths picks, in turn.
 */
export type Paths = string | readonly string[];

/** Picks nodes, starting from one, and never a comment. A function is for what no path can say. */
export type Selector = Paths | ((node: TreeNode) => TreeNode | readonly TreeNode[] | undefined);

/** Where no nodes cover exactly a type, `spell` gives its text. */
export type TypeSelector = Selector | { readonly spell: (node: TreeNode) => string | null };

export interface FunctionRule {
  /** A node for which this picks nothing is not a function. */
  readonly name: Selector;
  readonly parameters?: Selector;
  /** The text of all that it picks, joined. */
  readonly returnType?: TypeSelector;
  readonly modifiers?: Selector;
  /** Picks the name of each annotation. */
  readonly annotations?: Selector;
  readonly body?: Selector;
  /** Always, or when the selector picks something. */
  readonly isConstructor?: boolean | Selector;
  /** A node around this one that becomes the sample, such as one that also holds the decorators. */
  readonly whole?: Selector;
  /** Documentation that is code, such as Python's docstring. */
  readonly doc?: Selector;
  /** Statements that leave a body blank, such as `pass`. */
  readonly filler?: Selector;
  /** The type that it belongs to, where it is declared outside it, as in `Stack::push`. */
  readonly owner?: TypeSelector;
  /** A name that stands for the object itself, such as a Go method's receiver. */
  readonly self?: Selector;
  /** Where `name` picks nothing: a macro that makes the name, as in `TEST(a, b) { }`. Such a function is only counted. */
  readonly macro?: Selector;
}

const FUNCTION_PARTS = [
  ...(["name", "parameters", "returnType", "modifiers", "annotations", "body"] as const),
  ...(["isConstructor", "whole", "doc", "filler", "owner", "self", "macro"] as const),
];

/** A record with a value for each key of a FunctionRule. */
export function mapFunctionParts<Value>(make: (part: keyof FunctionRule) => Value): Record<keyof FunctionRule, Value> {
  return Object.fromEntries(FUNCTION_PARTS.map((part) => [part, make(part)])) as Record<keyof FunctionRule, Value>;
}

export interface ParameterRule {
  readonly name: Selector;
  /** The text of all that it picks, joined. */
  readonly type?: TypeSelector;
}

export interface EnclosingRule {
  readonly kind: string;
  readonly name?: Selector;
}

/** A call or a method reference. Each selector's first pick counts. The name may be the node itself. */
export interface CallRule {
  readonly name: Selector;
  readonly receiver?: Selector;
}

/** All that treemill knows about the trees of one parser for one language. The keys of each record are node types. */
export interface SyntaxTable {
  readonly functions: Readonly<Record<string, FunctionRule>>;
  /** For a node type that is not here, the whole node is the name. */
  readonly parameters?: Readonly<Record<string, ParameterRule>>;
  /** Classes, modules and the like. Functions need no entry here. */
  readonly enclosing?: Readonly<Record<string, EnclosingRule>>;
  readonly calls?: Readonly<Record<string, CallRule>>;
  /** The receivers that mean the object itself or its class. By default `this`, `self` and `super`. */
  readonly ownReceivers?: readonly string[];
  /** The type of an ordinary name. A keyword or a sign that is masked as a function's name takes it. */
  readonly plainName?: string;
  /** The types that only some names have, such as a setter's, each with the type of an ordinary name in its place. */
  readonly specialNames?: Readonly<Record<string, string | ((name: TreeNode) => string)>>;
  readonly comments?: readonly string[];
  /** Each becomes one leaf, unless it holds an interpolation. */
  readonly strings?: readonly string[];
  readonly interpolations?: readonly string[];
  /**
   * Literals whose signs are code, such as regular expressions: all of a type, or those that pass a test. Each is a
   * string whose token keeps its signs.
   */
  readonly verbatim?: Readonly<Record<string, true | ((literal: TreeNode) => boolean)>>;
  /** Nodes with code that no child covers, such as a macro's body. Each token of that code becomes a leaf. */
  readonly unparsed?: readonly string[];
  /** Leaves that are delimiters wherever they stand. Each goes where its place can be told from what stays. */
  readonly punctuation?: readonly string[];
  /**
   * Leaves that are delimiters under these parents, whose type tells their place. Elsewhere they are operators, unless
   * `punctuation` has them too.
   */
  readonly punctuationUnder?: Readonly<Record<string, readonly string[]>>;
  /**
   * For a node whose type leaves a choice of delimiters, as between `a.b` and `a->b`: those that always stay, or `true`
   * for all.
   */
  readonly meaningful?: Readonly<Record<string, true | readonly string[] | ((delimiter: TreeNode) => boolean)>>;
}
