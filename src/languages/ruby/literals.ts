import { countBelow } from "../../core/int-arrays.js";
import { apart, spanOf, type Span } from "../../parsers/mentions/spans.js";

/** `class <<self` and `a <<b` open none. */
const OPENING = /^[ \t]*#.*|<<(?:[-~]|(?=["'`A-Z]))["'`]?(\w+)/gm;
const LONE_WORD = /^[ \t]*(\w+)$/gm;
const BLOCK_COMMENT = /^=begin\b[^]*?(?:^=end\b|(?![^]))|^__END__$[^]*/gm;

/** The text that whole lines enclose, and that the grammar may read as code after an error. */
export function findLiterals(text: string): Span[] {
  return apart([...findHeredocs(text), ...Array.from(text.matchAll(BLOCK_COMMENT), spanOf)]);
}

/** From the line below each opening to the line that closes it. */
function findHeredocs(text: string): Span[] {
  const closings = new Map<string, number[]>();
  for (const { index, 1: word } of text.matchAll(LONE_WORD)) {
    if (!closings.get(word)?.push(index)) closings.set(word, [index]);
  }
  const spans: Span[] = [];
  for (const opening of text.matchAll(OPENING)) {
    const lines = closings.get(opening[1]);
    const end = lines?.at(countBelow(lines, opening.index));
    if (end === undefined || opening.index < (spans.at(-1)?.end ?? 0)) continue;
    spans.push({ start: text.indexOf("\n", opening.index), end });
  }
  return spans;
}
