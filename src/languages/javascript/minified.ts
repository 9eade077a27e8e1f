const MINIFIED_NAME = /[.-]min\.[cm]?js$/i;

// Minifiers that wrap their output do so at about 500 characters.
const LONG_LINE = 300;
// Code without its spaces. A long line of prose, numbers, CSS or base64 has next to none of these.
// `){2,4}` is a part of a regular expression.
const TIGHT_CODE =
  /\)\{(?!\d+(?:,\d*)?\})|=>[{(\w]|[\w)\]](?:&&|\|\||===?|!==?)[\w!("]|[;{}](?:var|let|const|return|if|for)\b/g;
const FEWEST_MATCHES = 4;
// So that a long string on the same line does not count as code.
const MOST_CHARACTERS_PER_MATCH = 150;
// A hand-written file may have a small library pasted into it.
const LEAST_SHARE = 1 / 3;

export function whyMinified(file: string, text: string): string | undefined {
  if (MINIFIED_NAME.test(file)) return "its name says that it is minified";
  let [minified, other] = [0, 0];
  for (const line of text.split("\n")) {
    const matches = line.length < LONG_LINE ? 0 : (line.match(TIGHT_CODE)?.length ?? 0);
    if (matches >= FEWEST_MATCHES) minified += Math.min(line.length, matches * MOST_CHARACTERS_PER_MATCH);
    // Licences and embedded data say nothing of the code.
    else if (!/^\s*(?:\/[/*]|\*)/.test(line)) other += Math.min(line.length, LONG_LINE);
  }
  return minified > LEAST_SHARE * (minified + other) ? "its code is packed into long lines" : undefined;
}
