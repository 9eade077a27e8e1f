// Renaming rules from a table, for a language whose functions are followed without their types.
import type { RenamingRules } from "../../../transform/code.js";
import { firstHazard, type Check } from "./checks.js";
import { findFunctions, type FunctionRules } from "./functions.js";

export interface RenamingTable extends Omit<RenamingRules, "variableHazard" | "findFunctions"> {
  /** For locals and parameters. */
  readonly variables: readonly Check[];
  /** For parameters alone. */
  readonly parameters?: readonly Check[];
  readonly functions: FunctionRules;
}

export function renamingFrom({ variables, parameters, functions, ...rest }: RenamingTable): RenamingRules {
  return {
    ...rest,
    variableHazard(code, variable) {
      const scope = code.tree.node(variable.scope);
      const named = { name: code.nameOf(variable), scope, mentions: code.mentionsOf(variable) };
      const ofParameter = variable.kind === "parameter" ? firstHazard(parameters, code, named) : undefined;
      return ofParameter ?? firstHazard(variables, code, named);
    },
    findFunctions: (code) => findFunctions(code, functions),
  };
}
