import { byLabel } from "./by-label.js";
import type { Filter } from "./filter.js";
import { functionFilters } from "./function-filters.js";
import { treeFilters } from "./tree-filters.js";

export const filters: readonly Filter[] = [...treeFilters, byLabel, ...functionFilters];
