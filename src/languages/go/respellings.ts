// Valid Go that the grammar rejects.
import { byRules, hide, insert, readAsName } from "../../parsers/tree-sitter/respelling-rules.js";

export const respell = byRules([
  // The argument of `new` may be a value, and a program may have its own `make`.
  readAsName(/\b(?:new|make)(?=\((?!(?:func|struct|interface|chan)\b)(?:[\d"'`&!-]|[\w.]{1,200} ?[({+\-*/<>=|%]))/g),
  // The type parameters of a method.
  hide(/\[(?<=^func \([^()\n]{0,200}\) \w{1,200}\[)[^\n]{1,500}?\](?=\()/gm, { type: "type_parameter_list" }),
  // const ( a = iota; b )
  insert(/\)(?<=\b(?:const|var|type|import) \([^()\n]{0,500}[^\s;(] ?\))/g, ";"),
  // A file may end in a declaration with no line break after it.
  insert(/(?<=\S)$/g, "\n"),
]);
