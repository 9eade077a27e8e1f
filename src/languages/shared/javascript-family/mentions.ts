import {
  enclosedBy,
  followedBy,
  precededBy,
  type Alias,
  type MemberSpelling,
  type MentionRules,
} from "../../../parsers/mention-rules.js";
import type { FunctionInfo } from "../../../parsers/splitter.js";
import { splitSubtokens } from "../../../tree/normalization.js";

const DECLARED = precededBy(/\b(?:function(?:\s*\*)?|const|let|var)\s*/);
const ASSIGNED = enclosedBy(/(?<!\.\s*)/, /\s*=/);
const BOUND = precededBy(
  /(?<![\w$])(?:([\w$]{1,200})(?:\.prototype)?\.)?(?<![\w$])([\w$]{1,200})\s*([=:])[\s(]*(?:async\s+)?function[\s*]+/,
);

function alias({ name: own, nameNode: { tree, index } }: FunctionInfo): Alias | undefined {
  const [holder, name, operator] = BOUND.read(tree.text, tree.start[index], tree.end[index]);
  if (name === undefined || name === "exports") return undefined;
  // A key such as `value` or `get` often describes a property, and is not what the function is called by.
  if (operator === ":" && splitSubtokens(name).join() !== splitSubtokens(own).join()) return undefined;
  return { name, holder, isMember: holder !== undefined || operator === ":" };
}

const IN_BRACKETS = enclosedBy(/(?<!\?\.|\.prototype)((?:\.prototype)?(?:\?\.|!)?\[\s*)/, /\s*\]/);
const AS_PROPERTY = precededBy(/(?<![.?!]|\.prototype)((?:\.prototype)?(?:[?!]?\.\s*|(?:\?\.|!)?\[\s*["'`]))/);

/** `[Symbol.iterator]` and `7` are used in brackets, and `"f"` as `a.f` or `a['f']`. */
function spelledAsMember(name: string): MemberSpelling | undefined {
  const quoted = /^\[?["'`](.+)["'`]\]?$/.exec(name);
  if (quoted) return { word: quoted[1], member: AS_PROPERTY };
  const key = /^\[(.+)\]$|^\d.*/.exec(name);
  return key ? { word: key.at(1) ?? name, member: IN_BRACKETS } : undefined;
}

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
  own: [
    enclosedBy(/\.prototype\./, /\.(?:call|apply)\(\s*this\s*[,)]/),
    // An inner function of the same name.
    precededBy(/\bfunction[\s*]+/),
    enclosedBy(
      /\b(?:const|let|var)\s+/,
      /\s*=\s*(?:async\s*)?(?:function\b|(?:[\w$]{1,100}|\([^()]{0,200}\)(?::[^=;]{1,100})?)\s*=>)/,
    ),
  ],
  alias,
  spelledAsMember,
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
  // A path that starts with a dot or an alias, such as `@/`, is the project's own.
  otherImports:
    /(?:\bimport\s[\w\s$,*{}]{0,2000}?|\b(?:const|let|var)\s[\w\s$,:{}]{1,500}=\s*)?(?:\bfrom|\bimport|\brequire\(|\bimport\()[ \t]*["'](@?\w[^"'\n]{0,300})/g,
  imports: /(?:\bfrom|\bimport|\brequire\(|\bimport\()[ \t]*["']([^"'\n]{1,300})/g,
};
