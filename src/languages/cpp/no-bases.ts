// `B::f()` in a method is a call of a base or of a stranger. This finds the strangers that one file can prove.
import { memoized, oncePer } from "../../core/memo.js";
import { followedBy } from "../../parsers/mention-rules.js";
import type { FileTypes, TypeDeclaration } from "../../parsers/mentions/file-types.js";
import type { FunctionInfo } from "../../parsers/splitter.js";

const QUALIFIER = /\b\w{1,200}(?=(?:<[^;{}]{0,200}>)?\s*::)/g;
const SPECIFIER = /^(?:public|protected|private|virtual)$/;
/** After a class's name: it is only mentioned, or is defined with a head that shows all its bases. */
const MENTION = followedBy(/\s*[;*&,)>]|\s+\w{1,200}\s*[;,=)[]/);
const PLAIN_HEAD = followedBy(/\s*(?:final\s*)?(?::(?!:)[^{;]{1,500})?\{/);
const ALIAS = /\b(?:using\s+(\w+)\s*=|typedef\b[^;{}]{1,500}?\b(\w+)\s*;|define[ \t]+(\w+))/g;
const INCLUDE = /^[ \t]*#[ \t]*include\b/gm;

/** For each class of a file, the test of a qualifier. */
const strangersIn = oncePer((types: FileTypes) => {
  const { text } = types;
  // Any of these may stand for a base.
  const aliases = new Set(Array.from(text.matchAll(ALIAS), ([, ...names]) => names.join("")));
  const lastInclude = Array.from(text.matchAll(INCLUDE)).at(-1)?.index ?? Infinity;
  const definitionsOf = memoized((name: string): TypeDeclaration[] =>
    types.named(name).filter(({ start, end }) => !MENTION.has(text, start, end)),
  );
  const showsItsBases = memoized((name: string): boolean => {
    const definitions = aliases.has(name) ? [] : definitionsOf(name);
    return definitions.length > 0 && definitions.every(({ start, end }) => PLAIN_HEAD.has(text, start, end));
  });

  return memoized((owner: string) => {
    const ancestors = types.ancestorsOf(owner).filter((name) => !SPECIFIER.test(name));
    const showsAllBases = [owner, ...ancestors].every(showsItsBases);
    // A base is defined before its heir. A class that the file does not define comes from an include.
    const definedAt = definitionsOf(owner).at(-1)?.start ?? lastInclude;
    const cannotBeBase = (name: string): boolean => {
      const definitions = definitionsOf(name);
      if (definitions.length === 0) return false;
      const isLate = definitions.every(({ kind, start }) => kind === "namespace" || start > definedAt);
      return isLate || types.ancestorsOf(name).includes(owner);
    };
    return memoized(
      (name: string): boolean =>
        !aliases.has(name) && !ancestors.includes(name) && (showsAllBases || cannotBeBase(name)),
    );
  });
});

export function noBasesInFile(owner: string, { node }: FunctionInfo, types: FileTypes): string[] {
  return [...new Set(node.text.match(QUALIFIER))].filter((name) => strangersIn(types)(owner)(name));
}
