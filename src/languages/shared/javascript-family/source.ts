import { behind, TWO_STARS, type DocConvention } from "../../../parsers/docs/convention.js";
import { jsdoc } from "../../../parsers/docs/markup/formats.js";
import { between, NO_WRAPPER, type Wrapper } from "../../../parsers/source-language.js";

/** In a class, `function (a) {}` would pass for a method whose name is `function`. */
const ANONYMOUS = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:async\s+)?function\s*\(/;

export function wrappers(text: string): Wrapper[] {
  if (/^(?:import|export)\b/m.test(text) || ANONYMOUS.test(text)) return [NO_WRAPPER];
  return [NO_WRAPPER, between("class Snippet { a() {}", "z() {} }"), between("({ a,", "})")];
}

export const docs: DocConvention = {
  markup: jsdoc,
  marked: TWO_STARS,
  leadIn: behind(/\b(?:export|default|declare|const|let|var)|[\p{L}\d_$.]+(?:\.| *[=:])/u),
  isAttribute: ({ type }) => type === "decorator",
};
