// Valid Python that the grammar rejects.
import type { ParseResult } from "../../parsers/parser.js";
import type { Edit } from "../../parsers/tree-sitter/edits.js";
import { byRules, hide, readAs } from "../../parsers/tree-sitter/respelling-rules.js";

// The tree is no guide where it is broken, so these read the text. An unclosed string matches to its end.
const STRING = String.raw`"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)|"(?:\\[^]|[^"\\\n]+)*"?|'(?:\\[^]|[^'\\\n]+)*'?`;
const TOKEN = new RegExp(String.raw`${STRING}|#.*|\\\n|\n[ \t]*|[=!<>:]?=|[()[\]{}]`, "g");
const OPENS_TYPE_PARAMETERS = /(?<=\b(?:def|class|type) +[\p{L}\p{N}_]{1,200} ?)\[/uy;

/** The line breaks and `=` signs within brackets that are closed, with the outermost bracket and its line's indentation. */
function* inBrackets(
  text: string,
): Generator<{ token: string; at: number; depth: number; opening: number; margin: string }> {
  let pending = [];
  let [depth, opening, margin] = [0, 0, ""];
  for (const { index: at, 0: token } of text.matchAll(TOKEN)) {
    if ("([{".includes(token)) {
      if (depth++ === 0) opening = at;
    } else if (")]}".includes(token)) {
      depth = Math.max(depth - 1, 0);
      if (depth > 0) continue;
      yield* pending;
      pending = [];
    } else if (depth === 0) {
      if (token[0] === "\n") margin = token.slice(1);
    } else if (token[0] === "\n" || token === "=") pending.push({ token, at, depth, opening, margin });
  }
}

/** Within brackets a line may be indented less than its block, where the grammar ends the block. */
function* shallowLines({ tree: { text } }: ParseResult): Generator<Edit> {
  for (const { token, at, margin } of inBrackets(text)) {
    if (token === "=" || token.startsWith(margin, 1) || text[at + token.length] === "\n") continue;
    yield { start: at + 1, end: at + 1, standIn: margin, nodes: [] };
  }
}

/** In `class A[T = int]`, the default is read as a bound, and keeps its `=`. */
function* typeDefaults({ tree: { text } }: ParseResult): Generator<Edit> {
  for (const { token, at: start, depth, opening } of inBrackets(text)) {
    OPENS_TYPE_PARAMETERS.lastIndex = opening;
    if (token !== "=" || depth > 1 || !OPENS_TYPE_PARAMETERS.test(text)) continue;
    yield { start, end: start + 1, standIn: ":", nodes: [{ type: "=", parent: -1, start, end: start + 1 }] };
  }
}

export const respell = byRules([
  shallowLines,
  typeDefaults,
  // x = *[1], *(a)
  readAs(/\*(?<=(?:[=,]|\b(?:return|yield|in)) \*)(?=[(["'{]|\w+\[)/g, "-", "*", "list_splat"),
  hide(/\b(?<=^[ \t]{0,100})lazy(?= (?:import|from) )/gm, { startsNext: true }),
]);
