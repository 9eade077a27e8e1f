import { enclosedBy, followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";
import { bindings, other, secondHead } from "../shared/c-family/mentions.js";

export const mentions: MentionRules = {
  member: precededBy(/(?<![.?!])((?:[?!]?\.|->|::)\s*)/),
  self: precededBy(
    /(?:(?<![\w.@])(?:this|base)|(?<![\w>])\(\s*\([\w.<>?, ]{1,200}\)\s*this\s*\)|(?<![\w>])\(\s*this\s+as\s[^();]{1,200}\))\s*/,
  ),
  call: followedBy(/\s*(?:<[^;(){}]{0,200}>\s*)?\(/),
  membersAreValues: true,
  namesAreValues: "of methods too",
  callsIgnoreVariables: true,
  own: [secondHead, enclosedBy(/\[[^\]\n]{0,200}\bnameof\s*\(\s*/, /\s*\)/)],
  other: [...other, precededBy(/\b(?:new|is|as)\s+|\btypeof\s*\(\s*|[\w>]<|^[ \t]*\[/), followedBy(/\??\.(?!\.)/)],
  bindings: [...bindings, followedBy(/\s*=>/)],
  bases: followedBy(/\s*(?:<[^{;:]{0,200}>\s*)?(?:\([^{;:]{0,500}\)\s*)?:([^{;]{1,500}?)(?:\bwhere\b|[{;])/),
  declaration: precededBy(/\b(?:enum|delegate\s+[^\s(]{1,200})\s+/),
  inPackage: precededBy(
    /(?:\b(?:System|Microsoft|Windows)|\busing\s+(?:\w{1,100}\s*=\s*)?\w{1,100})\.(?:\w{1,100}\.){0,20}/,
  ),
  packages: /\bnamespace\s+([\p{L}\p{N}_.]+)(?=\s*[{;])/gu,
};
