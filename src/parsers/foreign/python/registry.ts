import type { AdapterDefinition } from "../adapter.js";
import { javalang } from "./javalang.js";
import { srcml } from "./srcml.js";

export const pythonParsers: readonly AdapterDefinition[] = [javalang, srcml];
