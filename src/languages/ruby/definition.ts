import { behind } from "../../parsers/docs/convention.js";
import { rdoc } from "../../parsers/docs/markup/formats.js";
import type { Language } from "../language.js";
import { heads } from "./heads.js";
import { findInvalid } from "./invalid.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const ruby: Language = {
  name: "rb",
  title: "Ruby",
  otherNames: ["ruby"],
  extensions: [".rb"],
  heads,
  mentions,
  docs: {
    markup: rdoc,
    acceptsPlain: true,
    // RDoc takes any comment. A section's title is no documentation: it has no empty first line and no full stop.
    mayBeSetOff: /^\n|\.(?:\s|$)/,
    directive: /^#(?:!|: |\s*(?:-\*-|(?:rubocop|standard|steep|frozen_string_literal|typed|(?:en)?coding):))/,
    leadIn: behind(/\b(?:private|protected|public|module_function|\w+_method|memoize|ruby2_keywords)(?= +def\b)/),
    isAttribute: ({ type, tree, index }) => type === "call" && tree.node(index + 1).token === "sig",
  },
  parsers: { tree_sitter: { ...treeSitter, findInvalid } },
  scopes: () => import("./scopes.js"),
  flow: () => import("./flow.js"),
  renaming: () => import("./renaming.js"),
};
