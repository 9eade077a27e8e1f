import { behind, type DocConvention } from "../../../parsers/docs/convention.js";
import { doxygen } from "../../../parsers/docs/markup/formats.js";
import { between } from "../../../parsers/source-language.js";

export const INCLUDES = /^[ \t]*#\s?include/m;
export const IN_FUNCTION = between("void run() { {}", "{} }");

export const docs: DocConvention = {
  markup: doxygen,
  marked: /^(?:\/\*\*(?![*/])|\/\/\/(?!\/)|\/[*/]!)/,
  acceptsPlain: true,
  directive:
    /^\/[*/]\s*(?:NOLINT|clang-format |cppcheck-|coverity\[|ARGSUSED|LCOV_|(?:static|virtual|override)\s*(?:\*\/)?$)/,
  // A parser that does not know a macro may leave it outside the function.
  leadIn: behind(/extern +"C"|\b[A-Z_][A-Z\d_]+(?:\("[^"\n]*"\))?/),
};
