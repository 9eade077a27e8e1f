// Valid Rust that the grammar rejects, with the forms of nightly Rust that the standard library uses.
import { byRules, hide, insert, readAs, readAsName } from "../../parsers/tree-sitter/respelling-rules.js";

export const respell = byRules([
  // A variable, since no `const` or `mut` follows.
  readAsName(/\b(?<=& ?)raw\b(?!\s+(?:const|mut)\b)/g),
  readAsName(/\b(?:try|str|bool|char|[uif](?:8|16|32|64|128|size))(?=![([{])/g),
  hide(/\bunsafe(?= extern (?:"[\w-]+" )?\{)/g, { startsNext: true }),
  hide(/\bsafe(?= fn )/g, { type: "function_modifiers", startsNext: true }),
  hide(/\b(?:safe|unsafe)(?= static )|\bauto(?= trait )/g, { startsNext: true }),
  hide(/(?:~const|\[const\])(?= \w)|\b(?<=\bimpl(?:<[^;{}]{0,200}>)? )const(?= \w)/g),
  // Tokens of a macro's pattern or arguments.
  readAs(/~(?!const )|\$(?=\s*[)\]},])/g, "!"),
  // struct A where B: C;
  insert(/\b(?<=\bstruct \w{1,200}(?:<[^;{}]{0,200}>)?\s{1,50})where\b[^;{}]{0,1000};/g, "() "),
  readAs(/\(\)(?=: )/g, "_", "unit_type"),
  readAs(/'(?<=\bdyn ')\w+(?= \+)/g, "_", "lifetime"),
  // An attribute of a field in a pattern, or of a closure's parameter.
  hide(/#(?<=(?:\blet [\w:]{1,200} \{[^{};=]{0,500}|\|)#)\[[^[\]]{0,200}\]/g, { type: "attribute_item" }),
  // A<-1>
  hide(/-(?<=(?:<|, )-)(?=\d+>)/g),
]);
