// Valid JavaScript that the grammar rejects, and proposals that Babel has made common.
import { byRules, hide, insert, readAs, readAsName } from "../../parsers/tree-sitter/respelling-rules.js";
import { sharedRules } from "../shared/javascript-family/respellings.js";

const RESERVED = `(?:${`break case catch class const continue debugger default delete do else export extends false finally for
  function if import in instanceof new null return super switch this throw true try typeof var void while with`
  .split(/\s+/)
  .join("|")})`;

export const respell = byRules([
  ...sharedRules,
  // <label class="a" for="b">, <Route default />, <var>
  readAsName(new RegExp(String.raw`(?<=\s)${RESERVED}(?==["'{]|-\w| ?/>)|(?<=</?)(?:var|switch)(?=[ >])`, "g")),
  // export { a as null }, import { in as a }
  readAsName(new RegExp(String.raw`\b(?!default)(?:(?<= as )${RESERVED}(?=\s*[,}])|${RESERVED}(?= as ))`, "g")),
  // export a from "b"
  insert(/\b(?<=\bexport )[\w$]+ from ["']/g, "* as "),
  hide(/\b(?<=\bexport )[\w$]+,(?= [{*])/g),
  readAs(/\b(?<=["'] )assert(?= ?\{)/g, "with"),
  hide(/\baccessor(?= #?[\w$]+\s*[=;}\n])/g, { startsNext: true }),
]);
