import { UsageError } from "../core/errors.js";
import { findNamed } from "../core/names.js";
import { suggest } from "../core/suggest.js";
import { booleanExchange } from "../transform/java/boolean-exchange.js";
import { insertLog } from "../transform/java/insert-log.js";
import { insertTryCatch } from "../transform/java/insert-try-catch.js";
import { loopExchange } from "../transform/java/loop-exchange.js";
import { reorderCondition } from "../transform/java/reorder-condition.js";
import { switchToIf } from "../transform/java/switch-to-if.js";
import { abstract } from "../transform/rename/abstract.js";
import { renameMethod } from "../transform/rename/methods.js";
import { renameParameter, renameVariable } from "../transform/rename/variables.js";
import type { Transformation } from "../transform/transformation.js";

export const transformations: readonly Transformation[] = [
  ...[renameVariable, renameParameter, renameMethod, insertLog, insertTryCatch],
  ...[booleanExchange, loopExchange, switchToIf, reorderCondition, abstract],
];

export function findTransformation(name: string): Transformation {
  const found = findNamed(name, transformations);
  if (found) return found;
  const names = transformations.map((known) => known.name);
  throw new UsageError(`There is no transformation "${name}". ${suggest(name, names)}`);
}
