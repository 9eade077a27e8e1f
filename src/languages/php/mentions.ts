import { followedBy, PARENTHESIS, precededBy, type MentionRules } from "../../parsers/mention-rules.js";

const NAMESPACE = /(?<![\w$>:\\])namespace\s+([\p{L}\p{N}_\\]+)/gu;

export const mentions: MentionRules = {
  ignoresCase: true,
  member: precededBy(/((?:\?->|(?<!\?)->|::)\s*|(?<=\w)\\)/),
  self: precededBy(/(?:\$this|(?<![\w$]|->|::)(?:self|static|parent|namespace))\s*/),
  call: PARENTHESIS,
  other: [precededBy(/\$|\bnew\s+[\w\\]{0,200}|#\[/)],
  bases: followedBy(/\s+(?:extends|implements)\b([^{;]{1,500})/),
  modules: (_, text) => Array.from(text.matchAll(NAMESPACE), ([, name]) => name.slice(name.lastIndexOf("\\") + 1)),
  inPackage: precededBy(/\\/),
  packages: NAMESPACE,
};
