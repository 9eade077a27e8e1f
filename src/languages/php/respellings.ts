// Valid PHP that the grammar rejects.
import { byRules, hide, readAs, readAsName } from "../../parsers/tree-sitter/respelling-rules.js";

export const respell = byRules([
  // Modifiers of a property that a constructor declares.
  hide(/\b(?<=[(,]\s{0,100}(?:public|protected) )(?:private|protected|public)\(set\)/g, {
    type: "visibility_modifier",
  }),
  hide(/\b(?<=[(,]\s{0,100})final(?= (?:public|protected|readonly) )/g, { startsNext: true }),
  readAs(/(?<=\()void(?=\) ?[\w$\\])/g, "bool", "cast_type"),
  // clone($a, [...]), "$a[class]", Null\f()
  readAsName(/\bclone(?=\(\$\w+,)|\b(?<=\$\w{1,100}\[)[a-z]{2,}(?=\])|\b(?:null|true|false)(?=\\|::)/gi),
  // use A\{B, C,};
  hide(/,(?=\s*\};)(?<=\\\{[\w\s\\,]{1,2000})/g),
  // What follows is data.
  readAs(/(?<=\b__halt_compiler\(\);)[^]+/g, "", "text"),
]);
