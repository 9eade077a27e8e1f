// What gives away a file's folder: its package and namespace names, and its include guard. A gap that only one folder's
// files have would give it away too, so a name goes because it is the file's own, and never as the label's word.
import { basename, dirname } from "node:path";
import { MASK_TOKEN } from "../../tree/tree.js";
import { followedBy, precededBy, type MentionRules } from "../mention-rules.js";
import { findGuards } from "./guards.js";
import { Occurrences, type FileTree, type Occurrence } from "./occurrences.js";
import { apart, captured, findWord, spanOf, type Span } from "./spans.js";

const SEPARATOR = /\.|::|\\|\//;
const LONE_SEPARATOR = /^(?:\.|::|\\)$/;
const QUOTE = /["'<]/;
const PART = /[\p{L}\p{N}_-]+/gu;
const WITHIN_NAME = precededBy(/[$@]|[\w)\]>](?:\.|::|->|\\|\/)/);
const QUALIFIES = followedBy(/\.[^\s\d.]|::|\\|\//);
const QUALIFIES_TYPE = followedBy(/\.[A-Z*]|::|\\|\//);
const USED = precededBy(/\b(?:namespace|import|using)\s+/);
/** Each is searched for in all of the text. */
const MOST_NAMES = 200;

export function findPackageNames(fileTree: FileTree, rules: MentionRules, file: string): readonly Occurrence[] {
  const { text } = fileTree.tree;
  const spelled = ({ start, end }: Span): string => text.slice(start, end);
  const declarations = new Occurrences(fileTree, 0, captured(rules.packages, text)).all.filter(
    ({ kind }) => kind !== "text",
  );
  const declared = new Set(declarations.map(spelled));
  const paths = captured(rules.imports, text).flatMap((path) => pathToFolder(text, path, file, declared));
  // Code may go on to use the name of `import a.b`, or the last part of a path in quotes that ends at the folder.
  const imported = new Set(
    paths.flatMap((path) => {
      if (!QUOTE.test(text[path.start - 1])) return spelled(path);
      return QUOTE.test(text[path.end]) ? basename(spelled(path)) : [];
    }),
  );

  // Stored code is masked already, and may be mined again.
  const spans = [...declarations, ...paths, ...findGuards(text, rules, file), ...findWord(MASK_TOKEN, text)];
  const sure = new Set(spans.map(({ start }) => start));
  for (const name of [...new Set([...declared, ...imported])].slice(0, MOST_NAMES)) {
    const parts = name.split(SEPARATOR);
    const last = parts[parts.length - 1];
    // A string may spell it as a path, and code within `A.B` may write just `B`.
    for (const spelling of new Set([name, parts.join("/"), /^\p{Lu}/u.test(last) ? last : name])) {
      // Before a dot, one word in lower case is mostly a variable.
      const isWord = /^\p{Ll}[^.:\\/]*$/u.test(spelling) && !imported.has(spelling);
      for (const span of findWord(spelling, text)) {
        const isAt = (place: typeof USED): boolean => place.has(text, span.start, span.end);
        if (isWord && rules.imports && text[span.end] === ".") continue;
        if (isAt(USED) || SEPARATOR.test(spelling) || isAt(isWord ? QUALIFIES_TYPE : QUALIFIES)) spans.push(span);
      }
    }
  }

  // Namespaces that are declared one within another are written `a::b`.
  const joined: Span[] = [];
  for (const span of apart(spans)) {
    const before = joined.at(-1);
    if (before && span.start - before.end <= 2 && LONE_SEPARATOR.test(text.slice(before.end, span.start))) {
      joined[joined.length - 1] = { start: before.start, end: span.end };
    } else if (sure.has(span.start) || !WITHIN_NAME.has(text, span.start, span.end)) joined.push(span);
  }
  return new Occurrences(fileTree, 0, joined).all;
}

/** Where packages are folders: the start of an import's path, if that leads to the file's own folder. */
function pathToFolder(text: string, { start, end }: Span, file: string, declared: ReadonlySet<string>): Span[] {
  const [folder, parent] = [basename(dirname(file)), basename(dirname(dirname(file)))];
  const path = text.slice(start, end);
  const parts = [...path.matchAll(PART)];
  const own = parts.findLast(({ 0: part, index }, at) => {
    // `./a` and `"a.h"` are files in the folder.
    const isFile = path.startsWith("./") || (QUOTE.test(text[start - 1]) && path[index + part.length] === ".");
    if (part !== folder || isFile) return false;
    const isRooted = at === 0 || /^(crate|super)$/.test(parts[at - 1][0]) || parts[at - 1][0] === parent;
    return isRooted || declared.has(part) || declared.has(`${part}_test`);
  });
  return own ? [{ start, end: start + spanOf(own).end }] : [];
}
