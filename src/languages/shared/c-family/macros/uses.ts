// What a C or C++ file's macros and code do with names that a function or a variable may have.
import type { Code } from "../../../../transform/code.js";
import { oncePer } from "../../../../core/memo.js";
import { IN_STRING, recordWords, type NameIndex, type UseRecorder } from "../../../../transform/name-index.js";
import { isMemberAt, isWord, preprocess, type Macro } from "./preprocessor.js";

/** A macro's name. It is also the link from a macro to each word of its body that is no parameter or member. */
export const MACRO = "macro";
/** Such a word. */
export const IN_MACRO = "in macro";
/** A word of a macro's body that follows `.` or `->`. */
export const MEMBER_IN_MACRO = "member in macro";
/** A macro that joins two tokens into one, and the words that it has for that. */
export const [PASTES, PASTED] = ["pastes", "pasted"];
/** A word of the code that may be another file's function. */
export const EXTERNAL = "external";
/** The name of a file that is included. */
export const INCLUDED = "included";
/** The name of a file that was given. */
export const FILE = "file";
/** A word of a header. */
export const IN_HEADER = "in header";
/** A word of an `asm` statement's or a `_Pragma`'s string. */
export const IN_ASSEMBLY = "in assembly";

const [QUOTES, EXPANDS_TO] = ["quotes", "expands to"];
const LIKE_A_MACRO = /^(?:[A-Z][A-Z\d_]+|(?:__builtin_)?offsetof|container_of|list_\w+)$/;

/** The headers of C++'s own library have no extension. */
export const isHeader = (path: string): boolean => /\.h(?:h|pp|xx)?$|^\w+$/.test(path);

export const preprocessed = oncePer((code: Code) => preprocess(code.text));

/** It may be a macro of a header that was not given. */
export const isUnknownMacro = (index: NameIndex, name: string): boolean =>
  LIKE_A_MACRO.test(name) && !index.has(MACRO, name);

/** The macros that may turn an argument into a string, a part of a name or a member, or pass it to one that does. */
export const quotingMacros = oncePer((index: NameIndex) => {
  const unknown = index.names(EXPANDS_TO).filter((name) => isUnknownMacro(index, name));
  return index.reached(EXPANDS_TO, [...index.names(QUOTES), ...unknown]);
});

export function recordUses(recorder: UseRecorder, text: string, code?: Code): void {
  const { add, path } = recorder;
  const { tokens, macros, includes } = code ? preprocessed(code) : preprocess(text);
  add(FILE, path.split("/").at(-1) as string);
  for (const macro of macros) recordMacro(recorder, macro);
  for (const include of includes) add(INCLUDED, include.text);
  const own = code ? ownNames(code) : new Set();
  const isInHeader = isHeader(path);
  for (const run of [tokens, ...macros.map(({ body }) => body)]) {
    let isInAssembly = false;
    for (const [at, token] of run.entries()) {
      const word = token.text;
      isInAssembly = /^(?:_*asm_*|_Pragma)$/.test(word) || (isInAssembly && word !== ";");
      if (word.startsWith('"') && isInAssembly)
        recordWords(word.replace(/\\.|%\w?\[\w+\]/g, " "), IN_ASSEMBLY, recorder);
      else if (/^"\w+"$/.test(word)) add(IN_STRING, word.slice(1, -1));
      if (!isWord(token) || isMemberAt(run, at) || own.has(word)) continue;
      add(EXTERNAL, word);
      if (isInHeader) add(IN_HEADER, word);
    }
  }
}

export const hasWeakSymbols = oncePer((code: Code) =>
  preprocessed(code).tokens.some(({ text }) => /(?:^|_)weak(?:_|$)/i.test(text)),
);

/** The names that mean a function or a local variable of this file, wherever it has them. */
function ownNames(code: Code): Set<string> {
  const { branchAt } = preprocessed(code);
  const isSure = (offset: number): boolean => branchAt(offset) === branchAt(0) && !hasWeakSymbols(code);
  const defined = code.functions.filter(({ body, nameNode }) => body && isSure(code.tree.start[nameNode.index]));
  const { all, byLeaf } = code.variables;
  const isLocal = (index: number): boolean => /^(?:local|parameter)$/.test(byLeaf.get(index)?.kind ?? "");
  const locals = [...new Set(all.map(({ name }) => name))].filter((name) =>
    code.spelled(name).every(({ index }) => isLocal(index)),
  );
  return new Set([...defined.map(({ name }) => name), ...locals]);
}

function recordMacro({ add, link }: UseRecorder, { name, parameters, body }: Macro): void {
  add(MACRO, name);
  for (const [at, token] of body.entries()) {
    const [word, before, after] = [token.text, body[at - 1]?.text, body[at + 1]?.text];
    if (!isWord(token)) continue;
    // `, ## __VA_ARGS__` only drops the comma.
    const isPasted = after === "##" || (before === "##" && body[at - 2]?.text !== ",");
    if (isPasted) add(PASTES, name);
    if (parameters.has(word)) {
      if (isPasted || before === "#" || isMemberAt(body, at)) add(QUOTES, name);
    } else if (isMemberAt(body, at)) {
      add(MEMBER_IN_MACRO, word);
    } else {
      add(isPasted ? PASTED : IN_MACRO, word);
      link(MACRO, name, word);
      if (after === "(" || body.length === 1) link(EXPANDS_TO, word, name);
    }
  }
}
