// Valid Java that the grammar rejects.
import { byRules, hide, readAs, readAsName } from "../../parsers/tree-sitter/respelling-rules.js";

const IN_PATTERN = String.raw`\b(?:case|instanceof) (?:[\w.<>?]{1,200}\([\w\s.<>?,()[\]]{0,300})?`;

export const respell = byRules([
  // The name of `case Outer.Point(var x)` becomes one leaf.
  readAsName(new RegExp(String.raw`\.(?=(?:\w+\.){0,20}[A-Z]\w*\()(?<=${IN_PATTERN}[\w.]{1,200}\.)`, "g")),
  hide(new RegExp(String.raw`\bfinal(?<=(?=case|instanceof (?!final))${IN_PATTERN}final)(?= )`, "g"), {
    startsNext: true,
  }),
  // All but the last of `case A _, B _`.
  hide(/\b(?<=\bcase )(?:[\w.]{1,200} _, ){1,50}/g, { type: "pattern" }),
  hide(/@[\w.]+(?:\([^()]{0,200}\))?(?=\s*(?:@[\w.]+\s*){0,10}\.\.\.)/g, { type: "annotation" }),
  hide(/\b(?<=\bimport )module(?= \w)/g),
  // Statements may come before the call of another constructor.
  readAs(/\b(?:super|this)(?<=[;}]\s{0,200}\w{4,5})(?=\()/g, "_", undefined, "explicit_constructor_invocation"),
  // 1__000
  readAs(/_(?=_)(?<=\b\d[\w.]{0,100})/g, "0"),
  readAs(/(?<!\\u005c)\\u005c(?=["'])/gi, "_____\\", "escape_sequence"),
  readAsName(/(?!\$)\p{Sc}|\\u+(?!00[0-3]|005[cC])[\da-fA-F]{4}/gu),
  // eslint-disable-next-line no-control-regex -- a file may end in Ctrl-Z
  readAs(/\x1a(?=\n?$)/g, "", "line_comment"),
]);
