import type { RenamingRules } from "../../transform/code.js";
import { findFunctions } from "./rewrites/method-calls.js";
import { variableHazard } from "./rewrites/variable-hazards.js";

export default {
  reserved: `_ true false null var yield record sealed permits main toString equals hashCode getClass clone finalize
    notify notifyAll wait values valueOf`,
  variableHazard,
  findFunctions,
  functionReturning: (name) => `Object f() { return ${name}; }`,
} satisfies RenamingRules;
