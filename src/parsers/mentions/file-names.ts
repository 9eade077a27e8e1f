// What gives away a file's name or its folder's: the type that is named as the file, and the file's own package.
import { basename, dirname, extname } from "node:path";
import { MASK_TOKEN } from "../../tree/tree.js";
import { enclosedBy, followedBy, precededBy, type MentionRules } from "../mention-rules.js";
import { splitFunctions } from "../splitter.js";
import { findWord, firstEndingAfter, Occurrences, type FileTree, type Occurrence, type Span } from "./occurrences.js";

const WORD = /[\p{L}\p{N}\p{M}_]+/gu;

/** `user_store`, `user-store` and `UserStore` are one name. */
const loosely = (name: string): string => name.toLowerCase().replace(/[_.-]/g, "");

function spanOf({ index, 0: word }: RegExpExecArray): Span {
  return { start: index, end: index + word.length };
}

/** The spans of the first group. */
function captured(pattern: RegExp | undefined, text: string): Span[] {
  const matches = pattern ? [...text.matchAll(new RegExp(pattern, `${pattern.flags}d`))] : [];
  return matches.flatMap(({ indices }) => (indices?.[1] ? { start: indices[1][0], end: indices[1][1] } : []));
}

/** Ascending. Of spans that overlap, the first and longest stays. */
function apart(spans: Span[]): Span[] {
  let done = 0;
  return spans
    .sort((one, other) => one.start - other.start || other.end - one.end)
    .filter(({ start, end }) => start >= done && (done = end) > 0);
}

function isWithin(spans: readonly Span[], { start, end }: Span): boolean {
  const around = spans.at(firstEndingAfter(spans, start));
  return around !== undefined && around.start <= start && end <= around.end;
}

const AS_FILE = [followedBy(/\.[a-z]{1,4}\b/), enclosedBy(/["'`/]/, /["'`]/)];

/** The mentions of the type, function or module that is named as the file, and of the file itself. */
export function findFileNameUses(fileTree: FileTree, rules: MentionRules, file: string): Occurrence[] {
  const { tree, syntax } = fileTree;
  const { text } = tree;
  const stem = basename(file).replace(/(?<=.)\..*/, "");
  // `Stack.test.js` is about `Stack`, and `user.service.ts` declares `UserService`.
  const names = [stem, basename(file, extname(file))].map(loosely).filter((name) => name !== "");
  const ending = `${stem.replaceAll("-", "_")}${extname(file).replace(".", "_")}`.toUpperCase();
  const isGuard = (word: string): boolean => `_${word}`.replace(/_{1,2}$|_INCLUDED$/, "").endsWith(`_${ending}`);
  const isMeant = (word: string): boolean => word === MASK_TOKEN || names.includes(loosely(word)) || isGuard(word);
  const spans = [...text.matchAll(WORD)].filter(([word]) => isMeant(word)).map(spanOf);
  const found = new Occurrences(fileTree, 0, apart([...spans, ...(stem ? findWord(stem, text) : [])]));
  const spelled = ({ start, end }: Span): string => text.slice(start, end);

  const declared = new Set(splitFunctions(tree, syntax).map(({ name }) => name));
  for (const use of found.all) {
    // A name with a capital is a type, even if another file declares it.
    const isType = /^\p{Lu}/u.test(spelled(use)) && (/\p{Ll}/u.test(spelled(use)) || spelled(use) === stem);
    if (use.kind === "name" && (isType || found.isAt(rules.declaration, use))) declared.add(spelled(use));
  }
  const imports = captured(rules.imports, text);
  return found.all.filter((use) => {
    const word = spelled(use);
    if (word === MASK_TOKEN || isGuard(word) || isWithin(imports, use)) return true;
    if (use.kind === "text" && AS_FILE.some((place) => place.has(text, use.start, use.end))) return true;
    if (!declared.has(word)) return false;
    if (use.kind === "text" || /^\p{Lu}/u.test(word)) return use.kind !== "text" || /\p{Lu}|_/u.test(word);
    const [operator] = found.read(rules.member, use);
    const receiverEnd = use.start - (operator?.length ?? 0);
    return use.kind === "name" && (!operator || found.isAt(rules.self, { start: receiverEnd, end: receiverEnd }));
  });
}

const SEPARATOR = /\s*(?:\.|::|\\|\/)\s*/;
/** A name that starts a qualified one. */
const QUALIFIES = enclosedBy(/(?<![\w$@]|[\w)\]>](?:\.|::|->))/, /\.[^\s\d.]|::|\\|\//);
const USING = precededBy(/\bnamespace\s+/);
const MOST_PACKAGES = 200;

/** The names that a file declares as packages or namespaces, and each repeat of them or of its folder's path. */
export function findPackageNames(fileTree: FileTree, rules: MentionRules, file: string): Occurrence[] {
  const { tree } = fileTree;
  const { text } = tree;
  const inCode = (spans: Span[]): Span[] =>
    new Occurrences(fileTree, 0, spans).all.filter(({ kind }) => kind !== "text");
  const declarations = inCode(captured(rules.packages, text));
  const imports = captured(rules.imports, text);
  const folder = loosely(basename(dirname(file)));
  // Where packages are folders, an import names the file's own by a path that leads to its folder.
  const paths = imports.flatMap(({ start, end }) => {
    const parts = [...text.slice(start, end).matchAll(/[\p{L}\p{N}_-]+/gu)];
    const own = parts.find(([part]) => loosely(part) === folder || part === MASK_TOKEN);
    return own ? { start, end: start + spanOf(own).end } : [];
  });

  const packages = new Set([MASK_TOKEN]);
  for (const { start, end } of [...declarations, ...paths].slice(0, MOST_PACKAGES)) {
    const parts = text.slice(start, end).split(SEPARATOR);
    // Strings may spell it as a path, and code within a package may leave out all but its last part.
    packages
      .add(text.slice(start, end))
      .add(parts.join("/"))
      .add(parts[parts.length - 1]);
  }
  const isRepeat = (span: Span): boolean =>
    QUALIFIES.has(text, span.start, span.end) ||
    USING.has(text, span.start, span.end) ||
    (SEPARATOR.test(text.slice(span.start, span.end)) && QUALIFIES.has(`${text[span.start - 1]}::`, 1, 1));
  const repeats = [...packages].flatMap((name) => (name ? findWord(name, text).filter(isRepeat) : []));
  return [...new Occurrences(fileTree, 0, apart([...declarations, ...paths, ...repeats])).all];
}
