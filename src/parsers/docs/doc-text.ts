const LINE_BREAK = /\r\n?|\n/;
// `--`, `;` and `%` are for the languages of users' grammars.
const LINE_MARKER = /^(?:\/\/+!?|#+|--+|;+|%+)/;
const TAB_STOP = 8;

export function isBlockComment(source: string): boolean {
  return source.startsWith("/*") || source.startsWith("=begin");
}

/** The lines of a comment, without its markers. */
export function commentLines(source: string): string[] {
  if (source.startsWith("=begin")) return source.split(LINE_BREAK).slice(1, -1);
  // A parser may give a run of line comments as one.
  if (!source.startsWith("/*"))
    return source.split(LINE_BREAK).map((line) => line.trimStart().replace(LINE_MARKER, ""));

  let end = source.endsWith("*/") ? source.length - 1 : source.length;
  while (source[end - 1] === "*") end--;
  const [first, ...others] = source
    .slice(0, end)
    .replace(/^\/\*+!?|^\/$/, "")
    .split(LINE_BREAK);
  // Where the second line has no margin of stars, a star is a bullet or emphasis.
  const hasMargin = others.join("").trimStart().startsWith("*");
  return alignWithFirst(first, hasMargin ? others.map((line) => line.replace(/^\s*\*+/, "")) : others);
}

// A comment, or the start of a literal with Python's or Rust's prefixes.
const COMMENT_OR_OPENING = /#.*|(?:([rR])(#*))?("""|'''|"|')/g;

/** The lines that one string literal stands for, or several in a row. */
export function literalLines(source: string): string[] {
  const parts: string[] = [];
  const openings = new RegExp(COMMENT_OR_OPENING);
  for (let opening = openings.exec(source); opening; opening = openings.exec(source)) {
    const [, raw, hashes = "", quote] = opening;
    if (!quote) continue;
    const closing = quote + hashes;
    let end = openings.lastIndex;
    while (end < source.length && !source.startsWith(closing, end)) end += source[end] === "\\" && !hashes ? 2 : 1;
    const body = source.slice(openings.lastIndex, end);
    parts.push(raw ? body : body.replace(ESCAPE, unescape));
    openings.lastIndex = end + closing.length;
  }
  const [first, ...others] = (parts.length > 0 ? parts.join("") : source).split(LINE_BREAK);
  return alignWithFirst(first, others);
}

const ESCAPE = /\\(?:\r\n?|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|u\{[\da-fA-F]{1,6}\}|[0-7]{1,3}|[^])/g;
const ESCAPED: Readonly<Record<string, string>> = {
  ...{ "\n": "", "\r": "", "\\": "\\", "'": "'", '"': '"' },
  ...{ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" },
};

/** An unknown escape stays as it is, and so does `\N{name}`. */
function unescape(escape: string): string {
  if (escape[1] in ESCAPED) return ESCAPED[escape[1]];
  const code = /\d/.test(escape[1]) ? parseInt(escape.slice(1), 8) : parseInt(escape.slice(2).replace("{", ""), 16);
  return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
}

/** The first line starts after a marker, so its own indentation says nothing. All then start as after `// `. */
function alignWithFirst(first: string, others: readonly string[]): string[] {
  return [first.trimStart(), ...withoutSharedIndent(others)].map((line) => ` ${line}`);
}

export function dedent(lines: readonly string[]): string {
  return withoutSharedIndent(lines).join("\n").replace(/^\n+/, "").trimEnd();
}

function withoutSharedIndent(lines: readonly string[]): string[] {
  const spaced = lines.map((line) => line.trimEnd().replace(/^[ \t]+/, (indent) => " ".repeat(widthOf(indent))));
  const shared = spaced.reduce((least, line) => (line ? Math.min(least, line.search(/[^ ]/)) : least), Infinity);
  return spaced.map((line) => line.slice(shared));
}

function widthOf(indent: string): number {
  let width = 0;
  for (const space of indent) width += space === "\t" ? TAB_STOP - (width % TAB_STOP) : 1;
  return width;
}
