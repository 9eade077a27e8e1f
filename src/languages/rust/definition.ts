import { TWO_STARS_OR_THREE_SLASHES } from "../../parsers/docs/convention.js";
import { rustdoc } from "../../parsers/docs/markup/formats.js";
import { between, NO_WRAPPER } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { afterKeyword, beforeBodies } from "../shared/heads.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const rust: Language = {
  name: "rs",
  title: "Rust",
  otherNames: ["rust"],
  extensions: [".rs"],
  wrappers: (text) => (/^(?:use|mod)\s/m.test(text) ? [NO_WRAPPER] : [NO_WRAPPER, between("fn run() { {};", "}")]),
  heads: {
    find: afterKeyword(/\bfn\s+(?:r#)?(?!\$)/),
    findBroken: beforeBodies(),
    opaque: ["macro_invocation", "macro_definition"],
    // The error may be that the line lacks its bracket or its `!`.
    opaqueHeading:
      /^macro_rules\b|\w! *[{([]? *(?:\/\/.*)?$|^(?!(?:unsafe|loop|else|async|const|extern)\b)[a-z_][a-z\d_:]* +\{$/,
  },
  mentions,
  docs: {
    markup: rustdoc,
    marked: TWO_STARS_OR_THREE_SLASHES,
    joinsAll: true,
    isAttribute: ({ type }) => type === "attribute_item",
    docAttribute: /^#\[\s*doc\s*=\s*((?:r#*)?"[^]*"#*)\s*\]$/,
  },
  parsers: { tree_sitter: treeSitter },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
};
