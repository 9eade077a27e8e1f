import { godoc } from "../../parsers/docs/markup/formats.js";
import { between, NO_WRAPPER } from "../../parsers/source-language.js";
import type { Language } from "../language.js";
import { afterKeyword, beforeBodies, NAME } from "../shared/heads.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const go: Language = {
  name: "go",
  title: "Go",
  otherNames: ["golang"],
  extensions: [".go"],
  wrappers: (text) => (/^package\s/m.test(text) ? [NO_WRAPPER] : [NO_WRAPPER, between("func run() { {}", "{} }")]),
  heads: { find: afterKeyword(/^func\b[ \t]*(?:\([^()\n]*\)[ \t]*)?/, `${NAME}(?=[([ ])`), findBroken: beforeBodies() },
  mentions,
  docs: {
    markup: godoc,
    acceptsPlain: true,
    directive: /^\/\/(?:[a-z\d]+:[a-z\d]|line |export |extern | ?nolint\b| \+[a-z])/,
  },
  parsers: { tree_sitter: treeSitter },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
};
