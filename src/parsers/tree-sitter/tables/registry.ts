import type { Grammar } from "../grammar.js";
import { c } from "./c.js";
import { cpp } from "./cpp.js";
import { csharp } from "./csharp.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { javascript } from "./javascript.js";
import { php } from "./php.js";
import { python } from "./python.js";
import { ruby } from "./ruby.js";
import { rust } from "./rust.js";
import { typescript } from "./typescript.js";

/** By language. */
export const grammars: Readonly<Record<string, Grammar>> = {
  java,
  py: python,
  js: javascript,
  ts: typescript,
  c,
  cpp,
  cs: csharp,
  go,
  php,
  rb: ruby,
  rs: rust,
};
