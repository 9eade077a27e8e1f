import type { AdapterDefinition } from "../adapter.js";

export const jvmParsers: readonly AdapterDefinition[] = [];
