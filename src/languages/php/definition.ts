import { behind, TWO_STARS } from "../../parsers/docs/convention.js";
import { jsdoc } from "../../parsers/docs/markup/formats.js";
import { between, NO_WRAPPER } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { afterKeyword, beforeBodies } from "../shared/heads.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const php: Language = {
  name: "php",
  title: "PHP",
  extensions: [".php"],
  // With no opening tag, code would pass for a page's text.
  wrappers(text) {
    if (/^\s*(?:<|#!)/.test(text) || !/[;{]/.test(text)) return [NO_WRAPPER];
    const asCode = [between("<?php", ""), between("<?php class Snippet {", "}")];
    // The tag may be in a string.
    return /<\?(?:php\b|=)/i.test(text) ? [...asCode, NO_WRAPPER] : asCode;
  },
  heads: { find: afterKeyword(/(?<![\w$>:(]|\buse |[,=>] )function\s+(?![\w\\]+;)&?/), findBroken: beforeBodies() },
  mentions,
  docs: {
    markup: { ...jsdoc, title: "PHPDoc" },
    marked: TWO_STARS,
    leadIn: behind(/\$\w+ *=/),
    blockOpening: behind(/\{|<\?php/),
  },
  parsers: { tree_sitter: treeSitter },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
  missingParsers: ["antlr"],
};
