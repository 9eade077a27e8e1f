import type { TreeNode } from "../../tree/tree.js";
import { jsdoc, type Markup } from "./markup/formats.js";

/** How a language documents a function. Patterns of comments are tried on the whole comment, with its markers. */
export interface DocConvention {
  readonly markup: Markup;
  /** Comments that are marked as documentation. A blank line or another comment may follow them. */
  readonly marked?: RegExp;
  /** Where no comment is marked, a plain one right above the function counts. */
  readonly acceptsPlain?: boolean;
  /** A plain comment whose text matches this counts across a blank line too. */
  readonly mayBeSetOff?: RegExp;
  /** All marked comments make one text. By default only the nearest counts. */
  readonly joinsAll?: boolean;
  /** Comments for a tool, which are skipped. */
  readonly directive?: RegExp;
  /** Code that may stand between the comment and the function, such as `export`. Make it with `behind`. */
  readonly leadIn?: RegExp;
  /** Nodes that may stand there, such as a decorator that is outside the function's node. */
  readonly isAttribute?: (node: TreeNode) => boolean;
  /** An attribute that holds documentation. It captures the string literal. */
  readonly docAttribute?: RegExp;
  /** What opens a block, by default `{`. A comment after it on the same line can be documentation. Use `behind`. */
  readonly blockOpening?: RegExp;
}

/** For a language that has no convention of its own. */
export const ANY_COMMENT: DocConvention = { acceptsPlain: true, markup: jsdoc };

export const TWO_STARS = /^\/\*\*(?!\/)/;
export const TWO_STARS_OR_THREE_SLASHES = /^(?:\/\*\*(?![*/])|\/\/\/(?!\/))/;

/** A sticky pattern that captures `pattern` where it ends at `lastIndex`. */
export function behind(pattern: RegExp): RegExp {
  return new RegExp(`(?<=(${pattern.source}))`, "yu");
}
