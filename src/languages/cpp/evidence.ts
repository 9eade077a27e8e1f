// Tells C++ from C by its text, with no parse.

/** Comments and literals, and an `#include`, which is kept. What is never closed still matches, so time stays linear. */
const NOT_CODE =
  /\/\*[^]*?(?:\*\/|$)|\/\/.*|(#[ \t]*include[ \t]*"[\w/.-]*")|"(?:\\[^]|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/g;

const ONLY_CPP = new RegExp(
  [
    String.raw`\bnamespace(?: [\w:]+)? ?\{|\busing (?:namespace \w|\w+ ?(?:=|::))|\btemplate ?<`,
    String.raw`(?<!@|struct )\bclass (?:\w+ ){0,3}\w+ ?[{:;]|\bstruct \w+ ?: ?[A-Za-z]|[;{}] ?(?:public|protected|private) ?:`,
    // In C, two colons are only in attributes and in `asm`.
    String.raw`\bstd::|(?:^|[ ;{}*&])\w+::~?\w+ ?\([^\]]{0,200}?[{;]`,
    // The headers of C++'s library have no extension.
    String.raw`# ?include ?(?:<[a-z_]+>|[<"][\w/.-]+\.(?:hpp|hh|hxx)[>"])`,
  ].join("|"),
);

/** Whether a text has code that is not C. What it keeps under an `#if` on `__cplusplus` is no evidence. */
export function isPlainlyCpp(text: string): boolean {
  const kept: string[] = [];
  let depth = 0;
  let guardDepth = Infinity;
  for (const line of text
    .replace(/\\\r?\n/g, " ")
    .replace(NOT_CODE, "$1 ")
    .split(/[\r\n]/)) {
    const directive = /^\s*#\s*([a-z]+)/.exec(line)?.[1] ?? "";
    if (directive.startsWith("if")) depth++;
    if (/^(?:el)?if/.test(directive) && line.includes("__cplusplus")) guardDepth = Math.min(guardDepth, depth);
    // A C header may define macros for its users in C++.
    if (depth < guardDepth && (directive === "" || directive === "include")) kept.push(line);
    if (directive === "endif" && --depth < guardDepth) guardDepth = Infinity;
  }
  return ONLY_CPP.test(kept.join(" ").replace(/\s+/g, " "));
}
