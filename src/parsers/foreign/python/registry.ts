import type { AdapterDefinition } from "../adapter.js";

export const pythonParsers: readonly AdapterDefinition[] = [];
