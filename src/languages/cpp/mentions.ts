import { followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";
import { bindings, imports, other, secondHead } from "../shared/c-family/mentions.js";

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
  other: [...other, precededBy(/\bnew\s+/)],
  bindings,
  bases: followedBy(/\s*(?:final\s*)?:(?!:)([^{;]{1,500})/),
  declaration: precededBy(/\b(?:class|struct|union|enum|namespace|using)\s+|^\}[ \t]*/),
  packages: /(?<!\busing\s+)\bnamespace\s+([\p{L}\p{N}_:]+)(?=\s*\{)/gu,
  imports,
};
