// CodeBLEU parses code without its comments. Its reference implementation finds them in the text, so it also takes the
// `//` in a regular expression or a template for one. Scores depend on that.
import type { Tree } from "../../tree/tree.js";

/** Removes `//` and block comments outside quotes. */
export function withoutSlashComments(code: string): string {
  const kept: string[] = [];
  // What is not closed once is not closed later either, so the rest of the text is searched only once for it.
  const unclosed = new Set<string>();
  const openings = /\/[/*]|["']/g;
  let from = 0;
  for (let found = openings.exec(code); found; found = openings.exec(code)) {
    const [opening] = found;
    const end = unclosed.has(opening) ? undefined : endOf(opening, code, openings.lastIndex);
    if (end === undefined) unclosed.add(opening);
    else {
      if (opening.length === 2) {
        kept.push(code.slice(from, found.index));
        from = end;
      }
      openings.lastIndex = end;
    }
  }
  return [...kept, code.slice(from)].join(" ");
}

function endOf(opening: string, code: string, from: number): number | undefined {
  if (opening === "//") return code.includes("\n", from) ? code.indexOf("\n", from) : code.length;
  if (opening === "/*") return code.includes("*/", from) ? code.indexOf("*/", from) + 2 : undefined;
  for (let at = from; at < code.length; at += code[at] === "\\" ? 2 : 1) if (code[at] === opening) return at + 1;
  return undefined;
}

/** Removes Python's comments, and each string that opens a statement, as a docstring does. */
export function withoutDocstrings(tree: Tree): string {
  const { text, start, end, parent, size, nodeCount } = tree;
  const opensStatement = (node: number): boolean => {
    let above = parent[node];
    while (above > 0 && start[above] === start[node] && !tree.typeOf(above).endsWith("_statement"))
      above = parent[above];
    let before = start[node] - 1;
    while (text[before] === " " || text[before] === "\t") before--;
    return above > 0 && start[above] === start[node] && (before < 0 || text[before] === "\n");
  };
  const kept: string[] = [];
  let from = 0;
  for (let node = 0; node < nodeCount; node++) {
    const type = tree.typeOf(node);
    if (type !== "comment" && !(type === "string" && opensStatement(node))) continue;
    kept.push(text.slice(from, start[node]));
    from = end[node];
    node += size[node] - 1;
  }
  return [...kept, text.slice(from)].join("");
}

export function withoutBlankLines(code: string): string {
  return code
    .split("\n")
    .filter((line) => line.trim() !== "")
    .join("\n");
}
