import type { TreeNode } from "../../tree/tree.js";
import { doxygen, godoc, javadoc, jsdoc, rdoc, rest, rustdoc, xmlDoc, type Dialect } from "./markup/dialects.js";

/** How a language documents a function. Patterns of comments are tried on the whole comment, with its markers. */
export interface DocConvention {
  /** Comments that say they are documentation. A blank line or another comment may follow them. */
  readonly marked?: RegExp;
  /** Where none is marked, any comment counts that touches the function. */
  readonly acceptsPlain?: boolean;
  /** Plain comments whose text matches this count across a blank line too. */
  readonly mayBeSetOff?: RegExp;
  /** All marked comments are one text, and not only the last. */
  readonly joinsAll?: boolean;
  /** Comments for a tool, which are passed over. */
  readonly directive?: RegExp;
  /** Code that may stand between the comment and the function, as a sticky pattern that looks behind and captures it. */
  readonly leadIn?: RegExp;
  /** The same, for code with brackets, where it is not part of the function's node. */
  readonly isAttribute?: (node: TreeNode) => boolean;
  /** An attribute that holds documentation. It captures the string literal. */
  readonly docAttribute?: RegExp;
  readonly dialect: Dialect;
}

const TWO_STARS = /^\/\*\*(?!\/)/;
const TWO_STARS_OR_THREE_SLASHES = /^(?:\/\*\*(?![*/])|\/\/\/(?!\/))/;

function behind(pattern: RegExp): RegExp {
  return new RegExp(`(?<=(${pattern.source}))`, "yu");
}

const javascript: DocConvention = {
  marked: TWO_STARS,
  leadIn: behind(/\b(?:export|default|declare|const|let|var)|[\p{L}\d_$.]+(?:\.| *[=:])/u),
  isAttribute: ({ type }) => type === "decorator",
  dialect: jsdoc,
};

const c: DocConvention = {
  marked: /^(?:\/\*\*(?![*/])|\/\/\/(?!\/)|\/[*/]!)/,
  acceptsPlain: true,
  directive:
    /^\/[*/]\s*(?:NOLINT|clang-format |cppcheck-|coverity\[|ARGSUSED|LCOV_|(?:static|virtual|override)\s*(?:\*\/)?$)/,
  // A parser that does not know a macro may leave it outside the function.
  leadIn: behind(/extern +"C"|\b[A-Z_][A-Z\d_]+(?:\("[^"\n]*"\))?/),
  dialect: doxygen,
};

const conventions = new Map<string, DocConvention>(
  Object.entries({
    java: { marked: TWO_STARS, dialect: javadoc },
    py: { dialect: rest },
    js: javascript,
    ts: javascript,
    c,
    cpp: c,
    cs: { marked: TWO_STARS_OR_THREE_SLASHES, dialect: xmlDoc },
    go: {
      acceptsPlain: true,
      directive: /^\/\/(?:[a-z\d]+:[a-z\d]|line |export |extern | ?nolint\b| \+[a-z])/,
      dialect: godoc,
    },
    php: { marked: TWO_STARS, leadIn: behind(/\$\w+ *=/), dialect: jsdoc },
    rb: {
      acceptsPlain: true,
      // RDoc takes any comment. Titles of sections are told apart by having no bare first line and no full stop.
      mayBeSetOff: /^\n|\.(?:\s|$)/,
      directive: /^#(?:!|: |\s*(?:-\*-|(?:rubocop|standard|steep|frozen_string_literal|typed|(?:en)?coding):))/,
      leadIn: behind(/\b(?:private|protected|public|module_function|\w+_method|memoize|ruby2_keywords)(?= +def\b)/),
      isAttribute: ({ type, tree, index }) => type === "call" && tree.node(index + 1).token === "sig",
      dialect: rdoc,
    },
    rs: {
      marked: TWO_STARS_OR_THREE_SLASHES,
      joinsAll: true,
      isAttribute: ({ type }) => type === "attribute_item",
      docAttribute: /^#\[\s*doc\s*=\s*((?:r#*)?"[^]*"#*)\s*\]$/,
      dialect: rustdoc,
    },
  } satisfies Record<string, DocConvention>),
);

const OF_OTHER_LANGUAGES: DocConvention = { acceptsPlain: true, dialect: jsdoc };

export function conventionOf(language: string): DocConvention {
  return conventions.get(language) ?? OF_OTHER_LANGUAGES;
}
