import { enclosedBy, followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";

export const mentions: MentionRules = {
  member: precededBy(/(?<!\.)((?:\.|::)\s*(?:<[^;(){}]{0,200}>\s*)?)/),
  self: precededBy(/(?:(?<![\w$])(?:this|super)|(?<![\w$>])\(\s*\([\w$.<>?, ]{1,200}\)\s*this\s*\))\s*/),
  call: enclosedBy(/(?<!@|\bnew\s+)/, /\s*\(|(?<=::\s*(?:<[^;(){}]{0,200}>\s*)?[^\s:]{1,200})/),
  // With no quote or `::` before it on its line: a variable, or a member of a variable or of a result.
  unrelated: enclosedBy(
    /^[^":\n]{0,200}/,
    /[;.]|\)[;. ]| ?[=!]=?[ \w]|(?<=(?:(?<![\w$\u00c0-\uffff])(?!this\b|super\b)[a-z]\w{0,100}|(?<!this\s*)\))\.\w{1,200})/,
  ),
  bases: followedBy(/[^{;]{0,500}?\b(?:extends|implements)\b(?![^<{;]{0,500}>)([^{;]{1,500})/),
  inPackage: precededBy(/\b[a-z]\w{0,100}\./),
  packages: /^[ \t]*(?:package|(?:open\s+)?module)\s+([\p{L}\p{N}_$.]+)/gmu,
};
