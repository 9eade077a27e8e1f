import { DOT, enclosedBy, followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";

const STRUCT = /^(?:type[ \t]+|\t)(\w+)(?:\[[^\]\n]{0,200}\])?[ \t]+struct[ \t]*\{([^{}]*)/gm;
const EMBEDDED = /(?<=(?:^|;)[ \t]*\*?(?:\w{1,100}\.)?)\w+(?=(?:\[[^\]\n]{0,200}\])?[ \t]*(?:$|[;`/]))/gm;
const IMPORT = /^(?:import[ \t]+|\t)(?:[\w.]+[ \t]+)?(?<!return[ \t])"([\w./-]+)"[ \t]*(?:$|\/\/)/gm;

export const mentions: MentionRules = {
  member: DOT,
  call: followedBy(/(?:\[[^\n()]{0,200}\])?\(/),
  membersAreValues: true,
  namesAreValues: "of functions",
  other: [enclosedBy(/(?:[{,]|^)\s*/, /:(?!=)/), precededBy(/\b(?:goto|break|continue)[ \t]+/)],
  bindings: [
    followedBy(/(?:,[ \t]*\w{1,100}){0,20}[ \t]*:=/),
    precededBy(/\b(?:var|const|type)[ \t]+(?:\w{1,100},[ \t]*){0,20}/),
    // A parameter, result or field, with its type.
    enclosedBy(/(?:[(,]|^)[ \t]*/, /(?:,[ \t]*\w{1,100}){0,20}[ \t]+(?:[\w[]|\*\w|\.\.\.|= )/),
  ],
  // A struct's method overrides that of a type which it embeds.
  basesInFile: (text) =>
    new Map(Array.from(text.matchAll(STRUCT), ([, name, fields]) => [name, fields.match(EMBEDDED) ?? []])),
  declaration: precededBy(/^(?:package|type)[ \t]+/),
  packages: /^package[ \t]+([\p{L}\p{N}_]+)/gmu,
  imports: IMPORT,
  // No package imports itself, so the first group is to capture nothing.
  otherImports: new RegExp(`()${IMPORT.source}`, "gm"),
};
