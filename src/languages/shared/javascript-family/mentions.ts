import { enclosedBy, followedBy, precededBy, type MentionRules } from "../../../parsers/mention-rules.js";

const DECLARED = precededBy(/\b(?:function(?:\s*\*)?|const|let|var)\s*/);
const ASSIGNED = enclosedBy(/(?<!\.\s*)/, /\s*=/);

export const mentions: MentionRules = {
  // `A.prototype.f` is read as `A.f`.
  member: precededBy(/(?<![.?!]|\.prototype)((?:\.prototype)?[?!]?\.\s*)/),
  self: precededBy(
    /(?<![\w$]|[^.]\.)(?:(?:this|self)(?:\.constructor)?|super|(?:module\.)?exports|\(\s*(?:this\s+as\s[^();]{1,200}|<\w{1,100}>\s*this)\))\s*/,
  ),
  selfAliases: /(?<![\w$.])([\w$]+) = this(?=[;,\n])/g,
  // A component is called by its tags.
  call: followedBy(
    /\s*(?:(?:\?\.|!|<[^;()]{0,200}>)?\(|`|\.(?:call|apply|bind)\s*\()|(?<=(?:(?<![\w$])<|<\/)[\w$]{1,200})/,
  ),
  membersAreValues: true,
  namesAreValues: "of functions",
  own: [enclosedBy(/\.prototype\./, /\.(?:call|apply)\(\s*this\s*[,)]/)],
  other: [
    // A key or label, a tag's attribute, and a type.
    enclosedBy(/(?:[{(,;]|\.\.\.|\breadonly)\s*/, /\??\s*:/),
    enclosedBy(/\s/, /=["'{]/),
    precededBy(/\b(?:break|continue|as|is|extends|implements|keyof|interface|type)[ \t]+/),
    enclosedBy(/(?<!\?[^?;{}]{0,200})\):\s*/, /(?!\()/),
    enclosedBy(/(?<!<)/, /<(?![^;()]{0,200}>\()/),
  ],
  bindings: [
    precededBy(/\b(?:function(?:\s*\*)?|const|let|var|class|catch\s*\()\s*/),
    enclosedBy(/\b(?:const|let|var)\s*[[{](?:[^=;]|=[^=;\n]{0,50},){0,500}?(?<=[[{,:.]\s*)/, /\s*[,=}\]]/),
    enclosedBy(/\b(?:const|let|var)\s[^;]{1,300},\s*/, /\s*(?:=(?![=>])|;)/),
  ],
  isMethod({ nameNode: { tree, index }, enclosing }) {
    const [start, end] = [tree.start[index], tree.end[index]];
    if (DECLARED.has(tree.text, start, end)) return false;
    return enclosing?.kind === "class" || !ASSIGNED.has(tree.text, start, end);
  },
  bases: followedBy(/[^{;]{0,500}?\bextends\b(?![^<{;]{0,500}>)([^{;]{1,500})/),
  declaration: precededBy(/^(?:export\s+)?(?:const|let|var|(?:const\s+)?enum)\s+|\bexports\./),
  packages: /^[ \t]*(?:(?:export|declare)\s+){0,2}namespace\s+([\p{L}\p{N}_$.]+)/gmu,
  imports: /(?:\bfrom|\bimport|\brequire\(|\bimport\()[ \t]*["']([^"'\n]{1,300})/g,
};
