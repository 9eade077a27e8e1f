import { TWO_STARS_OR_THREE_SLASHES } from "../../parsers/docs/convention.js";
import { rustdoc } from "../../parsers/docs/markup/formats.js";
import { between, NO_WRAPPER } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { treeSitter } from "./tree-sitter.js";
import { heads } from "./heads.js";
import { mentions } from "./mentions.js";

export const rust: Language = {
  name: "rs",
  title: "Rust",
  otherNames: ["rust"],
  extensions: [".rs"],
  wrappers: (text) => (/^(?:use|mod)\s/m.test(text) ? [NO_WRAPPER] : [NO_WRAPPER, between("fn run() { {};", "}")]),
  heads,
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
