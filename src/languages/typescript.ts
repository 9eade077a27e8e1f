import { javascript } from "./javascript.js";
import type { Language } from "./language.js";

export const typescript: Language = {
  name: "ts",
  otherNames: ["typescript", "tsx"],
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  wrappers: javascript.wrappers,
};
