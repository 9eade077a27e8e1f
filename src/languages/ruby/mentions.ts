import { enclosedBy, followedBy, precededBy, type MentionRules } from "../../parsers/mention-rules.js";

/** As in `a.f = 1`, `a.f += 1` and `a.f, b = c`. */
const ASSIGNED = enclosedBy(
  /(?<![.&])((?:&\.|\.|::)\s*)/,
  /[ \t]*(?:(?:\|\|?|&&?|\*\*?|<<|>>|[-+/%^])?|(?<!\([^()\n]{0,200})(?:,[ \t]*[\w@*.]{1,100}){1,20}[ \t]+)=(?![=~>])/,
);

export const mentions: MentionRules = {
  member: precededBy(/(?<![.&])((?:&\.|\.|::)\s*)/),
  self: precededBy(/(?<![\w.@$])self\s*/),
  call: followedBy(/\(/),
  membersAreValues: true,
  namesAreValues: "of methods too",
  callsIgnoreVariables: true,
  // A symbol, unless it is sent to another object.
  own: [
    enclosedBy(
      /(?<![\w:&]|(?<!\bself)\.(?:send|__send__|public_send|respond_to\?|method|try)[( ]):/,
      /(?![?!]|=(?![>=~]))/,
    ),
  ],
  spelledAsMember: (name) => (/\w=$/.test(name) ? { word: name.slice(0, -1), member: ASSIGNED } : undefined),
  // A key, a namespace, and a call of the setter `f=`.
  other: [enclosedBy(/\./, /[ \t]*=(?![=~>])/), enclosedBy(/(?<!\?\s*)/, /:(?!:)/), followedBy(/::/)],
  bindings: [
    followedBy(/[ \t]*(?:\|\||&&|[-+*|])?=(?![=~>])/),
    enclosedBy(/(?:^|;)[ \t]*(?:[\w@*]{1,100},[ \t]*){0,20}\*?/, /(?:,[ \t]*[\w@*]{0,100}){1,20}[ \t]*=(?![=~>])/),
    enclosedBy(/(?:\{|\bdo)[ \t]*\|[^|\n]{0,200}/, /[^|\n]{0,200}\|/),
    precededBy(/\brescue\b[^\n]{0,200}=>[ \t]*|\bfor[ \t]+|->[ \t]*\(?(?:\w{1,100},[ \t]*){0,20}/),
  ],
  variableScope: "rest of function",
  bases: followedBy(/[ \t]*<[ \t]*([\w:]{1,200})/),
  // A module, a class that starts with another, and the `A` of `class A::B`.
  packages:
    /(?:^|;)[ \t]*(?:module|class)[ \t]+([A-Z]\w*(?:::\w+)*)(?:(?<=module[ \t]+[\w:]+)|(?=::|(?: < [\w:]+)?\s*\n[ \t]*(?:module|class) [A-Z]))/gm,
  otherImports: /^[ \t]*require[ (]+["']([\w-][\w./-]*)/gm,
  inPackage: precededBy(/::/),
  imports: /^[ \t]*(?:require|require_relative|autoload[ (]+:\w+,)[ (]*["']([\w./-]+)/gm,
};
