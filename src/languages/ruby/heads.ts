import { indentationAt } from "../../parsers/code-layout.js";
import type { HeadRules } from "../../parsers/function-heads.js";
import type { Span } from "../../parsers/mentions/spans.js";
import { afterKeyword, NAME } from "../shared/heads.js";
import { findLiterals } from "./literals.js";

const OPERATOR = String.raw`[-+*/%&|^<>=!~[\]]+`;
const KEYWORD =
  "begin|case|class|def|else|end|ensure|for|if|module|rescue|unless|until|while|private|protected|public|.* do";
const SIGNATURE = new RegExp(
  String.raw`^(self\.)?(?!(?:${KEYWORD})\b)([a-z_]\w*[?!=]?|${OPERATOR}(?=\())(?:\([^"']*\)| [*&]?[a-z_][\w, *&]*)?$`,
);

/** A method without `def` reads as a call, but leaves an `end` that no line at its margin opens. */
function* withoutDef(code: string): Generator<Span> {
  const lines = Array.from(code.matchAll(/^[ \t]*(\S.*)/gm), ({ index, 0: whole, 1: text }) => ({
    start: index + whole.length - text.length,
    indentation: indentationAt(code, index),
    text: text.trimEnd(),
  }));
  // The lines that no later one is indented less than.
  const above: number[] = [];
  for (const [at, { indentation, text }] of lines.entries()) {
    while (above.length > 0 && lines[above[above.length - 1]].indentation > indentation) above.pop();
    const opening = above.at(-1) ?? at;
    above.push(at);
    if (text !== "end" || opening + 1 >= at) continue;
    // With spaces in place of `def`, the head is indented further than its body.
    const isShifted = lines[opening + 1].indentation > lines[Math.min(opening + 2, at - 1)].indentation;
    const isAtMargin = lines[opening].indentation === indentation && lines[opening].text !== "end" && !isShifted;
    const head = lines[isAtMargin ? opening : opening + 1];
    const [, owner = "", name] = SIGNATURE.exec(head.text) ?? [];
    if (name) yield { start: head.start + owner.length, end: head.start + owner.length + name.length };
  }
}

export const heads: HeadRules = {
  find: afterKeyword(
    /(?<![\w.:@$])def[ \t]+(?:[\w@$]+(?:\.|::))?/,
    String.raw`${NAME}|${OPERATOR}|(?=\n|\((?!.*\)\.))`,
  ),
  findBroken: withoutDef,
  findLiterals,
  hasKeyword: true,
  isMisplaced: ({ heading, before }) => /%[wi][[(]$/.test(heading) || before.startsWith("#"),
  endsBody: /^(?:end|rescue|ensure)\b/,
};
