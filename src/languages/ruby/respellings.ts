// Valid Ruby that the grammar rejects.
import { atMatches, byRules, readAs } from "../../parsers/tree-sitter/respelling-rules.js";

const MODIFIER = String.raw`(?:if|unless|while|until|rescue|and|or|do)\b`;
const HEAD = String.raw`\bdef [\w.]{1,200}[?!]?(?:\([^\n]{0,500}?\))? =\s{1,100}`;
const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const ARGUMENTS = String.raw`(?!${MODIFIER})(?=["'@$\w[]|:[\w"]|->|%\w|<<[~-]|[*&]{1,2}\w)(?:${STRING}|,\s*\n|(?! +(?:#|${MODIFIER}))[^\n;"']){1,2000}`;

/** A call without parentheses as the body of an endless method: `def area = raise "abstract"`. */
const endlessCommands = atMatches(
  new RegExp(String.raw`${HEAD}[\w@.:]{1,200}[?!]? (${ARGUMENTS})`, "g"),
  (_, end, __, { 1: { length } }) => [
    { start: end - length - 1, end: end - length, standIn: "(", nodes: [] },
    { start: end, end, standIn: ")", nodes: [] },
  ],
);

export const respell = byRules([
  endlessCommands,
  readAs(/:(?<![\w:"']:)\$[^\w\s-]/g, ":_", "simple_symbol"),
  readAs(/\bdefined\?(?=: )/g, "_defined", "hash_key_symbol"),
  readAs(/(?<=\bdef )[!~]@/g, "-@", "operator"),
]);
