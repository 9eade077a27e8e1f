// `B.f(self)` is a call of a base, unless the file shows that `B` is a module with a capital, such as `ElementPath`.
import { oncePer } from "../../core/memo.js";
import { precededBy } from "../../parsers/mention-rules.js";
import type { FileTypes } from "../../parsers/mentions/file-types.js";
import { findWord } from "../../parsers/mentions/spans.js";
import type { FunctionInfo } from "../../parsers/splitter.js";

/** `from a import B` is left out, since it mostly imports a class. */
const IMPORT = /^[ \t]*(?:from[ \t]+\.+[ \t]*)?import\b[ \t]*(?:\(([^()]{0,2000})\)|((?:[\w \t,.]|\\\n)*))/gm;
const BASES = /^[ \t]*class[ \t]+\w+[ \t]*\(([^()]{0,500})\)/gm;
const CALLED = /(?<![\w.])\w+(?=\()/g;
const QUALIFIER = precededBy(/(?<![\w.])([\w.]{1,200})\s*\.\s*/);

const modulesIn = oncePer(findModules);

/** The modules that qualify a method's name within it. Each is the last part of a dotted name. */
export function qualifyingModules(_owner: string, { name, node }: FunctionInfo, types: FileTypes): string[] {
  const { text } = node;
  const qualifiers = findWord(name, text).flatMap(({ start, end }) => QUALIFIER.read(text, start, end).at(0) ?? []);
  if (qualifiers.length === 0) return [];
  const modules = modulesIn(types);
  const lastPart = (dotted: string): string => dotted.slice(dotted.lastIndexOf(".") + 1);
  const found = new Set(qualifiers.map(lastPart));
  // In `Queue.Queue.get(self)`, the second `Queue` is a class.
  for (const qualifier of qualifiers) if (!modules.has(qualifier)) found.delete(lastPart(qualifier));
  return [...found];
}

function findModules(types: FileTypes): Set<string> {
  const { text } = types;
  const imported = [...text.matchAll(IMPORT)].flatMap((match) => itemsOf(match.at(1) ?? match[2]));
  // `from . import B` may also take a class from the package's `__init__.py`.
  const bases = [...text.matchAll(BASES)].flatMap(([, list]) => itemsOf(list));
  const classes = new Set([...bases, ...(text.match(CALLED) ?? [])]);
  return new Set(imported.filter((name) => !classes.has(name) && types.named(name).length === 0));
}

/** `a.b, c as d` gives `a.b` and `d`. */
function itemsOf(list: string): string[] {
  const items = list.replace(/#.*/g, "").split(",");
  return items.flatMap((item) => item.match(/[\w.]+/g)?.at(-1) ?? []);
}
