import { followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";
import type { FunctionInfo } from "../../parsers/splitter.js";
import { bindings, guards, imports, other, otherImports, secondHead } from "../shared/c-family/mentions.js";
import { noBasesInFile } from "./no-bases.js";

/** Then it may be a method that was cut out of its class. */
function isAllOfFile({ node: { tree, index } }: FunctionInfo): boolean {
  const { size, start, end, nodeCount } = tree;
  for (let node = 1; node < nodeCount;) {
    const isAround = node < index && index < node + size[node];
    if (!isAround && node !== index && start[node] < end[node] && tree.typeOf(node) !== "comment") return false;
    node += isAround ? 1 : size[node];
  }
  return true;
}

export const mentions: MentionRules = {
  // The `::` of the global namespace has nothing before it, and so is no member's.
  member: precededBy(/((?:(?:\.|->)\s*|(?<=[\w>)])::\s*|(?<=[\w>] ):: )(?:template\s+)?)/),
  self: precededBy(
    /(?:\bthis|(?<![\w>])\(\s*\*\s*this\s*\)|_cast\s*<[^;(){}]{1,200}>\s*\(\s*\*?this\s*\)|(?<![\w>])\(\([\w:<>, ]{1,200}\*\s*\)\s*this\))\s*/,
  ),
  call: followedBy(/\s*(?:<[^;{}]{0,200}>\s*)?\(/),
  membersAreValues: true,
  namesAreValues: "of methods too",
  // `this->Base::f()` can only be a method of this object.
  own: [secondHead, precededBy(/\bthis\s*->\s*\w{1,200}(?:<[^;{}]{0,200}>)?::/)],
  baseCall: precededBy(
    /\b(?:[A-Z]\w{0,200}|base|super|inherited|\w{0,200}(?:_base|base_type|Base))(?:<[^;{}]{0,200}>)?\s*::\s*(?:template\s+)?/,
  ),
  mayOverride: (info) => !info.modifiers.includes("static") && (info.enclosing !== null || isAllOfFile(info)),
  // `T* Factory<T>::make()` makes a `T`, and is none.
  isNoBase: (qualifier, { returnType, enclosing }) =>
    !/base|super|parent|inherited/i.test(qualifier) &&
    `${returnType} ${enclosing?.name}`.split(/\W+/).includes(qualifier),
  noBasesInFile,
  other: [...other, precededBy(/\bnew\s+/)],
  bindings,
  bases: followedBy(/\s*(?:final\s*)?:(?!:)([^{;]{1,500})/),
  declaration: precededBy(/\b(?:class|struct|union|enum|namespace|using)\s+|^\}[ \t]*/),
  packages: /(?<!\busing\s+)\bnamespace\s+([\p{L}\p{N}_:]+)(?=\s*\{)/gu,
  imports,
  otherImports,
  inPackage: precededBy(/::/),
  guards,
};
