import type { Language } from "../language.js";
import { docs, wrappers } from "../shared/javascript-family/source.js";
import { treeSitter } from "./tree-sitter.js";

export const typescript: Language = {
  name: "ts",
  title: "TypeScript",
  otherNames: ["typescript", "tsx"],
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  wrappers,
  docs,
  parsers: { tree_sitter: treeSitter },
};
