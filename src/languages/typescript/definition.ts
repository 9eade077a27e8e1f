import type { Language } from "../language.js";
import { whyCompiled } from "../shared/javascript-family/compiled.js";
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
  machineSigns: { whyCompiled },
  parsers: { tree_sitter: treeSitter },
  scopes: () => import("./scopes.js"),
  flow: () => import("../shared/javascript-family/flow.js"),
  renaming: () => import("../shared/javascript-family/renaming.js"),
};
