// Overloads are renamed together, so that each call still picks the same one.
import { leavesWhere, type Code, type NamedFunction, type RenamingRules } from "../../transform/code.js";
import { groupBy, oncePer } from "../../core/memo.js";
import type { NameIndex } from "../../transform/name-index.js";
import {
  ANNOTATED,
  ANOTHER_CLASS,
  CALLED_BY_RUNTIME,
  MAY_OVERRIDE,
  OVERRIDES,
  reflectionHazard,
  unparsedHazard,
  USED_ELSEWHERE,
} from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { holds, itemsOf, part } from "../shared/nodes.js";
import { classBodies, modifiersOf, typeName, typeOf } from "./rewrites/types.js";
import { isAnnotated, variableHazard } from "./rewrites/variable-hazards.js";
import * as uses from "./uses.js";

const CALLED_BY_NAME = new Set(
  `main premain agentmain provider suite toString equals hashCode clone finalize compareTo getClass wait notify
  notifyAll values valueOf readObject writeObject readResolve writeReplace readObjectNoData`.split(/\s+/),
);
const UNKNOWN_RECEIVER = "an object of unknown type is sent its name";

interface Overloads {
  readonly name: string;
  readonly methods: readonly TreeNode[];
  /** The class's body, or for a snippet the root. */
  readonly body: TreeNode;
  readonly className: string | undefined;
  readonly isPrivate: boolean;
  /** The class may have methods that the file does not show. */
  readonly inherits: boolean;
  readonly arities: ReadonlySet<number>;
  /** From this many arguments on, one of them takes any number. */
  readonly leastVariadic: number;
  /** The parameters' types, joined. */
  readonly signatures: ReadonlySet<string>;
}

function overloadsOf(name: string, methods: readonly TreeNode[], body: TreeNode): Overloads {
  const lists = methods.map((method) => itemsOf(part(method, "parameters")));
  const variadic = lists.filter((own) => own.at(-1)?.type === "spread_parameter");
  const typeOfParameter = (own: TreeNode): string => (!own.child("dimensions") && typeName(own.child("type"))) || "[]";
  return {
    name,
    methods,
    body,
    className: body.parent?.child("name")?.text,
    isPrivate: methods.every((method) => modifiersOf(method).includes("private")),
    inherits: body.index === 0 || uses.inheritsMethods(body),
    arities: new Set(lists.map(({ length }) => length)),
    leastVariadic: variadic.reduce((least, { length }) => Math.min(least, length - 1), Infinity),
    signatures: new Set(lists.map((own) => own.map(typeOfParameter).join())),
  };
}

function findFunctions(code: Code): NamedFunction[] {
  const calls = groupBy(uses.callsIn(code), ({ name }) => name.text);
  const byName = groupBy(code.nodes("method_declaration"), (method) => part(method, "name").text);
  const functions = [...byName].flatMap(([name, namesakes]) => {
    const byClass = groupBy(namesakes, (method) => classBodies(code).around(method)?.index ?? 0);
    return [...byClass].map(([body, methods]): NamedFunction => {
      const overloads = overloadsOf(name, methods, code.tree.node(body));
      const ownCalls = byClass.size > 1 ? [] : (calls.get(name) ?? []);
      const verdicts = ownCalls.map((call) => callsOverloads(code, call, overloads));
      const hazard =
        declarationHazard(code, overloads) ??
        (byClass.size > 1 ? "another class in the file has a method of its name" : undefined) ??
        verdicts.find((verdict) => typeof verdict === "string") ??
        (overloads.isPrivate ? undefined : outsideHazard(code, overloads));
      const declared = methods.map((method) => part(method, "name"));
      const mentions = [...declared, ...ownCalls.flatMap((call, at) => (verdicts[at] === true ? call.name : []))];
      const { isPrivate, inherits } = overloads;
      const isIsolated = !inherits && (isPrivate || !isPassedOn(code, overloads));
      return { name: declared[0], mentions, isPrivate, isIsolated, hazard };
    });
  });
  return functions.sort((one, other) => one.name.index - other.name.index);
}

const imports = leavesWhere(({ parent, field }) => field === "name" && parent?.parent?.type === "import_declaration");

function declarationHazard(code: Code, { name, methods, body, isPrivate }: Overloads): string | undefined {
  const modifiers = methods.map(modifiersOf);
  const mayOverride = modifiers.some((own) => !own.includes("private") && !own.includes("static"));
  if (modifiers.flat().some((own) => /^@(?:java\.lang\.)?Override$/.test(own))) return OVERRIDES;
  if (CALLED_BY_NAME.has(name) || modifiers.flat().includes("native")) return CALLED_BY_RUNTIME;
  if (methods.some(isAnnotated)) return ANNOTATED;
  if (mayOverride && (uses.inheritsMethods(body) || body.parent?.type === "record_declaration")) return MAY_OVERRIDE;
  if (!isPrivate && methods.some((method) => !method.child("body"))) return "other classes implement it";
  if (imports(code, name).nodes.length > 0) return "an import has its name";
  return reflectionHazard(code, name);
}

/** Whether other classes get its class's methods as their own, by inheritance or by an import. */
function isPassedOn(code: Code, { className = "" }: Overloads): boolean {
  return code.anywhere(uses.SUPERTYPE, className) || code.elsewhere(uses.CALL_ON_TYPE, `${className}.*`);
}

const joinedTypes = oncePer((index: NameIndex) => index.reached(uses.SUPERTYPE, index.names(uses.JOINS_TYPES)));

/** For methods that are not private. */
function outsideHazard(code: Code, overloads: Overloads): string | undefined {
  const { name, methods, className = "", arities, leastVariadic } = overloads;
  if (joinedTypes(code.allUses).has(className) && methods.some((method) => !modifiersOf(method).includes("static")))
    return "a subclass may implement an interface with it";
  const counts = leastVariadic < Infinity ? [uses.SOME_ARITY] : [uses.UNKNOWN_ARITY, ...arities];
  const isCalled = (role: string): boolean => counts.some((count) => code.elsewhere(role, uses.callKey(name, count)));
  const isUsed =
    code.elsewhere(uses.CALL_ON_TYPE, `${className}.${name}`) ||
    isCalled(uses.CALL_ON_UNKNOWN) ||
    (isPassedOn(code, overloads) && (code.elsewhere(uses.MAYBE_INHERITED, name) || isCalled(uses.CALL_ON_ANY_TYPE)));
  if (isUsed) return USED_ELSEWHERE;
  const [, initial, rest] = /^(?:get|set|is)([A-Z])(.*)/.exec(name) ?? [];
  if (initial && code.anywhere(uses.PROPERTY, initial.toLowerCase() + rest)) return "a string has its property's name";
  return unparsedHazard(code, name);
}

/** Whether a call is of these overloads. A string says why that cannot be known. */
function callsOverloads(code: Code, call: uses.Call, overloads: Overloads): boolean | string {
  const { body, className, isPrivate, inherits, arities, leastVariadic, signatures } = overloads;
  const { name, receiver, given } = call;
  if (given && !arities.has(given.length) && given.length < leastVariadic) return false;
  if (call.isOnSuper) return "it is called on super";
  if (!receiver || receiver.type === "this") {
    // `this` is the innermost class. A bare name is that of the innermost class that has it.
    const between = (receiver ? classBodies : uses.inheritingClasses)(code).around(name);
    if (!holds(body, name) || (between?.index ?? 0) > body.index) return ANOTHER_CLASS;
  } else {
    // A snippet does not say what its class is, so these count as callers elsewhere.
    if (className === undefined && body.index === 0) return false;
    const type = uses.typeOfReceiver(code, receiver);
    if (type === undefined) return UNKNOWN_RECEIVER;
    if (uses.simpleName(type) !== className) return isPrivate || uses.OF_THE_JDK.test(type) ? false : UNKNOWN_RECEIVER;
  }
  const isExact = (): boolean => !!given && signatures.has(given.map((own) => typeOf(code, own) ?? "?").join());
  return !inherits || isExact() || "a call may be of an overload that the file does not show";
}

export default {
  reserved: `_ true false null var yield record sealed permits main toString equals hashCode getClass clone finalize
    notify notifyAll wait values valueOf`,
  recordUses: uses.recordUses,
  variableHazard,
  findFunctions,
  functionReturning: (name) => `Object f() { return ${name}; }`,
} satisfies RenamingRules;
