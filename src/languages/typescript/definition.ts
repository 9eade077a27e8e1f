import type { Language } from "../language.js";
import { typescriptHeads } from "../shared/javascript-family/heads.js";
import { docs, wrappers } from "../shared/javascript-family/source.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const typescript: Language = {
  name: "ts",
  title: "TypeScript",
  otherNames: ["typescript", "tsx"],
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  wrappers,
  heads: typescriptHeads,
  mentions,
  docs,
  parsers: { tree_sitter: treeSitter },
};
