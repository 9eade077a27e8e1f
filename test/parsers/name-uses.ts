import { MentionFinder } from "../../src/mine/mention-finder.js";
import { splitFunctions } from "../../src/parsers/splitter.js";
import { project } from "../../src/tree/projection.js";

/** The tree of a function, by default the file's first, masked. */
export function maskedTree(tree, syntax, language, mask, info = splitFunctions(tree, syntax)[0]) {
  const actions = syntax.actions(tree, { punctuation: "drop", comments: "drop" });
  const finder = new MentionFinder({ tree, syntax, actions }, { file: "code", language });
  return project(
    tree,
    info.node.index,
    actions,
    finder.find({ root: info.node.index, function: info }, { mask }).masking,
  );
}

/** A statement in the body of `f`, and how many names in it `recursive` and `all` mask. */
export const nameUses = [
  ["f()", 1, 1],
  ["this.f()", 1, 1],
  ["super.f()", 1, 1],
  ["this.<T>f()", 1, 1],
  ["A.this.f()", 1, 1],
  ["B.super.f()", 1, 1],
  ["g(this::f)", 1, 1],
  ["g(super:: /* c */ f)", 1, 1],
  ["f(f(1))", 2, 2],
  ["other.f()", 0, 1],
  ["g(this).f()", 0, 1],
  ["g(other::f)", 0, 1],
  ["int f = 0", 0, 1],
  ["g(f)", 0, 1],
  ["f.g()", 0, 1],
  ["this.f = 1", 0, 1],
  ['g("f is no name", ff)', 0, 0],
];
