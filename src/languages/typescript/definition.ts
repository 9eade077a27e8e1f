import type { Language } from "../language.js";
import { docs, wrappers } from "../shared/javascript-family/source.js";
import { treeSitter } from "./tree-sitter.js";
import { mentions } from "./mentions.js";

export const typescript: Language = {
  name: "ts",
  title: "TypeScript",
  otherNames: ["typescript", "tsx"],
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  wrappers,
  mentions,
  docs,
  parsers: { tree_sitter: treeSitter },
};
