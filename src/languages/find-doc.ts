import { readDoc, type Doc } from "../parsers/docs/read-doc.js";
import type { FunctionInfo } from "../parsers/splitter.js";
import type { Syntax } from "../parsers/syntax.js";
import { findLanguage } from "./registry.js";

/** A function's documentation, by the convention of a language. In an unknown language, any comment counts. */
export function findDoc(info: FunctionInfo, syntax: Syntax, language: string): Doc | null {
  return readDoc(info, syntax, findLanguage(language)?.docs);
}
