// What files do with the names of functions, in the ways that most languages share.
import { oncePer } from "../../../core/memo.js";
import type { Code } from "../../../transform/code.js";
import { IN_STRING, PREFIX, SUFFIX, type NameIndex, type UseRecorder } from "../../../transform/name-index.js";
import type { TreeNode } from "../../../tree/tree.js";
import { wordOf, type Nodes } from "./checks.js";

/** Any word of a file, in lower case. */
export const FOLDED = "folded";
/** A parameter's name in a call. */
export const NAMED_ARGUMENT = "named argument";

const CLASS = "class";
/** A class that has bases. Also the links from a class to its bases, and from a base to its subclasses. */
const [DERIVED, BASE, SUBCLASS] = ["derived", "base", "subclass"];

/** A base may be anything that a class takes methods from, such as an interface or a mixin. */
export function recordClass({ add, link }: UseRecorder, name: string, bases: readonly TreeNode[]): void {
  add(CLASS, name);
  for (const { text } of bases) {
    // `a.B<C>` is `B`. No given class is what a call returns.
    const written = /([\p{L}\p{N}_$]+)\s*(?:<[^]*)?$/u.exec(text.slice(0, LONGEST_BASE))?.[1] ?? "?";
    // `class Error < Other::Error` does not derive from itself.
    const base = written === name ? "?" : written;
    add(DERIVED, name);
    link(BASE, name, base);
    link(SUBCLASS, base, name);
  }
}

const LONGEST_BASE = 500;

export const hasBases = (index: NameIndex, name: string): boolean => index.has(DERIVED, name);

/** The classes whose methods end up in a class that has a base from outside the given files. */
export const classesOfLibraries = oncePer((index: NameIndex) => {
  const outside = index.names(SUBCLASS).filter((base) => !index.has(CLASS, base));
  return index.reached(BASE, index.reached(SUBCLASS, outside));
});

export function recordNames({ add }: UseRecorder, role: string, code: Code | undefined, nodes: Nodes): void {
  for (const node of code ? nodes(code).nodes : []) add(role, wordOf(node));
}

// These read the text, so that they serve a file that does not parse too. A name has at most 200 characters.
const WHOLE = /["'`](?:[\w$.:#@\\]{0,200}?[.:#@\\])?([\w$]{1,200})[?!=]?(?=["'`(])/g;
const START = /["'`]([A-Za-z_]\w{0,200})(?=["'`] ?(?:\+|\. ?\$)|[$#]?\{|\$\w|%s)/g;
const END = /(?:(?:\+|\$\w{1,200} ?\.) ?["'`]|\}|%s)(\w{1,200})[?!=]?(?=["'`])/g;

/** The strings that are a name, or the start or end of a name that is put together. */
export function recordStrings({ add }: UseRecorder, text: string): void {
  for (const [, name] of text.matchAll(WHOLE)) add(IN_STRING, name);
  for (const [, start] of text.matchAll(START)) add(PREFIX, start);
  for (const [, end] of text.matchAll(END)) add(SUFFIX, end);
}
