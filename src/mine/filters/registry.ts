import { byLabel } from "./by-label.js";
import type { Filter } from "./filter.js";
import {
  byAnnotations,
  byBodyLength,
  byFunctionNameLength,
  byModifiers,
  noBlankFunctions,
  noConstructors,
} from "./function-filters.js";
import { byTreeDepth, byTreeSize, byWordsNumber } from "./tree-filters.js";

export const filters: readonly Filter[] = [
  byTreeSize,
  byTreeDepth,
  byWordsNumber,
  byFunctionNameLength,
  byBodyLength,
  byLabel,
  byAnnotations,
  byModifiers,
  noConstructors,
  noBlankFunctions,
];
