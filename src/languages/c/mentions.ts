import { PARENTHESIS, precededBy, type MentionRules } from "../../parsers/mention-rules.js";
import { bindings, guards, imports, other, otherImports, secondHead } from "../shared/c-family/mentions.js";

export const mentions: MentionRules = {
  member: precededBy(/((?:\.|->)\s*)/),
  call: PARENTHESIS,
  namesAreValues: "of methods too",
  other,
  own: [secondHead],
  bindings,
  declaration: precededBy(/\b(?:struct|union|enum)\s+|^\}[ \t]*/),
  imports,
  otherImports,
  guards,
};
