// What gives away a file's name: the type, function or module that is named as the file.
import { basename, extname } from "node:path";
import { MASK_TOKEN } from "../../tree/tree.js";
import { enclosedBy, followedBy, type MentionRules } from "../mention-rules.js";
import { splitFunctions } from "../splitter.js";
import { findGuards } from "./guards.js";
import { Occurrences, type FileTree, type Occurrence } from "./occurrences.js";
import { OtherPackages } from "./other-packages.js";
import { apart, captured, findWord, isWithin, spanOf, type Span } from "./spans.js";

const WORD = /[\p{L}\p{N}\p{M}_]+/gu;
const CAPITAL = /^\p{Lu}/u;
/** In a string: the file with its extension, a member of its module, or its name alone. */
const AS_FILE = [followedBy(/\.[\w{]/), enclosedBy(/["'`/]/, /["'`]/)];

/** `user_store`, `user-store` and `UserStore` are one name. */
const loosely = (name: string): string => name.toLowerCase().replace(/[_.-]/g, "");

export function findFileNameUses(fileTree: FileTree, rules: MentionRules, file: string): Occurrence[] {
  const { text } = fileTree.tree;
  const spelled = ({ start, end }: Span): string => text.slice(start, end);
  const stem = basename(file).replace(/(?<=.)\..*/, "");
  // `Stack.test.js` is about `Stack`, and `user.service.ts` declares `UserService`.
  const names = [stem, basename(file, extname(file))].map(loosely).filter((name) => name !== "");
  const guard = `_${stem}${extname(file)}`.replace(/[.-]/g, "_").toUpperCase();
  const isGuard = (word: string): boolean =>
    stem !== "" && `_${word}`.replace(/_{1,2}$|_INCLUDED$/, "").endsWith(guard);
  const isMeant = (word: string): boolean => word === MASK_TOKEN || names.includes(loosely(word)) || isGuard(word);
  const guards = apart(findGuards(text, rules, file));
  const spans = [...guards, ...findWord(stem.replaceAll("_", "-"), text)];
  for (const match of text.matchAll(WORD)) if (isMeant(match[0])) spans.push(spanOf(match));
  const found = new Occurrences(fileTree, 0, apart(spans));

  const declared = declaredNames(fileTree);
  const others = new OtherPackages(text, rules, file, new Set(declared));
  const uses = found.all.filter((use) => spelled(use) === MASK_TOKEN || !others.has(found, use));
  const imports = captured(rules.imports, text);
  // A source file includes its header, and a test imports its subject.
  const isImported = uses.some((use) => isWithin(imports, use));
  for (const use of uses) {
    if (found.isAt(rules.declaration, use) || (isImported && CAPITAL.test(spelled(use)))) declared.add(spelled(use));
  }

  return uses.filter((use) => {
    const word = spelled(use);
    if (word === MASK_TOKEN || isGuard(word) || isWithin(guards, use) || isWithin(imports, use)) return true;
    if (use.kind === "text") {
      const isProse = !/\p{Lu}|_/u.test(word);
      return (declared.has(word) && !isProse) || AS_FILE.some((place) => place.has(text, use.start, use.end));
    }
    if (!declared.has(word) || CAPITAL.test(word)) return declared.has(word);
    const [operator] = found.read(rules.member, use);
    const receiverEnd = use.start - (operator?.length ?? 0);
    return use.kind === "name" && (!operator || found.isAt(rules.self, { start: receiverEnd, end: receiverEnd }));
  });
}

/** The file's functions, and the types that it declares or gives methods. */
function declaredNames({ tree, syntax }: FileTree): Set<string> {
  const names = splitFunctions(tree, syntax).flatMap(({ name, enclosing }) => [name, enclosing?.name ?? ""]);
  for (let node = 0; node < tree.nodeCount; node++) {
    const rule = syntax.enclosing[tree.type[node]];
    const name = rule && rule.kind !== "enum constant" ? rule.name.first(tree, node) : -1;
    if (name >= 0) names.push(tree.textOf(name));
  }
  return new Set(names.flatMap((name) => name.match(WORD) ?? []));
}
