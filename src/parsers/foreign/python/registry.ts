import type { AdapterDefinition } from "../adapter.js";
import { javalang } from "./javalang.js";
import { pythonAst } from "./python-ast.js";
import { srcml } from "./srcml.js";

export const pythonParsers: readonly AdapterDefinition[] = [javalang, srcml, pythonAst];
