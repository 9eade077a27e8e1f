// Overloads are renamed together, so that each call still picks the same one.
import type { Code, NamedFunction, RenamingRules } from "../../transform/code.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, compactText, enclosing, holds, isInString, itemsOf, NAMED_IN_STRING, part } from "../shared/nodes.js";
import { CLASS_BODY, classesBetween, modifiersOf, supertypesOf, typeName, typeOf } from "./rewrites/types.js";
import { isAnnotated, variableHazard } from "./rewrites/variable-hazards.js";

const CALLED_BY_NAME = new Set(
  `main toString equals hashCode clone finalize compareTo getClass wait notify notifyAll values valueOf readObject
  writeObject readResolve writeReplace readObjectNoData`.split(/\s+/),
);
const ADD_NO_METHOD = /^(?:Object|Serializable|Cloneable|Comparable)$/;
const OF_THE_JDK =
  /^(?:String|StringBuilder|StringBuffer|Math|System|Arrays|Objects|Collections|Character|Integer|Long|Double|Boolean|(?:Array|Linked)?List|(?:Hash|Tree)?(?:Map|Set))$/;
const UNKNOWN_RECEIVER = "an object of unknown type is sent its name";

interface Overloads {
  readonly methods: readonly TreeNode[];
  /** The class's body, or for a snippet the root. */
  readonly body: TreeNode;
  readonly isPrivate: boolean;
  /** The class may have methods that the file does not show. */
  readonly inherits: boolean;
}

const bodyAround = (node: TreeNode): TreeNode => enclosing(node, CLASS_BODY) ?? node.tree.root;
const inheritsMethods = (body: TreeNode): boolean => supertypesOf(body).some((type) => !ADD_NO_METHOD.test(type));

function findFunctions(code: Code): NamedFunction[] {
  return code.nodes("method_declaration").flatMap((method) => {
    const [name, body] = [part(method, "name"), bodyAround(method)];
    const declared = code.spelled(name.text).filter(({ parent }) => parent?.type === "method_declaration");
    const own = declared.filter((leaf) => bodyAround(leaf).index === body.index);
    if (own[0].index !== name.index) return [];
    const methods = own.map((leaf) => leaf.parent as TreeNode);
    const isPrivate = methods.every((overload) => modifiersOf(overload).includes("private"));
    const overloads = { methods, body, isPrivate, inherits: body.index === 0 || inheritsMethods(body) };
    const uses = code.spelled(name.text).filter(isCalled);
    const verdicts = uses.map((use) => callsOverloads(code, use, overloads));
    const hazard =
      declarationHazard(code, name.text, overloads) ??
      (own.length < declared.length ? "another class in the file has a method of its name" : undefined) ??
      verdicts.find((verdict) => typeof verdict === "string");
    return { name, mentions: [...own, ...uses.filter((_, at) => verdicts[at] === true)], isPrivate, hazard };
  });
}

function isCalled({ parent, field, index }: TreeNode): boolean {
  if (parent?.type === "method_reference") return index > parent.index + 1;
  return parent?.type === "method_invocation" && field === "name";
}

function declarationHazard(code: Code, name: string, { methods, body, isPrivate }: Overloads): string | undefined {
  const modifiers = methods.map(modifiersOf);
  const mayOverride = modifiers.some((own) => !own.includes("private") && !own.includes("static"));
  if (modifiers.flat().some((own) => /^@(?:java\.lang\.)?Override$/.test(own))) return "it overrides a method";
  if (CALLED_BY_NAME.has(name) || modifiers.flat().includes("native")) return "the runtime calls it by its name";
  if (methods.some(isAnnotated)) return "its annotation may read its name";
  if (mayOverride && (inheritsMethods(body) || body.parent?.type === "record_declaration"))
    return "it may override a method";
  if (!isPrivate && methods.some((method) => !method.child("body"))) return "other classes implement it";
  if (code.spelled(name).some((leaf) => enclosing(leaf, /^import_declaration$/))) return "an import has its name";
  return isInString(code, name) ? NAMED_IN_STRING : undefined;
}

/** Whether a call is of these overloads. A string says why that cannot be known. */
function callsOverloads(code: Code, use: TreeNode, overloads: Overloads): boolean | string {
  const { methods, body, isPrivate, inherits } = overloads;
  const call = use.parent as TreeNode;
  const given = call.type === "method_invocation" ? itemsOf(part(call, "arguments")) : undefined;
  const parameterLists = methods.map((method) => itemsOf(part(method, "parameters")));
  const fits = (own: TreeNode[]): boolean =>
    !given ||
    own.length === given.length ||
    (own.at(-1)?.type === "spread_parameter" && given.length >= own.length - 1);
  if (!parameterLists.some(fits)) return false;

  const receiver = given ? call.child("object") : call.children[0];
  const className = body.parent?.child("name")?.text;
  const between = classesBetween(use, body.index);
  if (childOf(call, "super")) return "it is called on super";
  if (!receiver || receiver.type === "this") {
    if (!holds(body, use) || (receiver && between.length > 0) || between.some(inheritsMethods))
      return "another class calls a method of its name";
  } else {
    // A snippet does not say what its class is, so these count as callers elsewhere.
    if (className === undefined && body.index === 0) return false;
    const type = typeOf(code, receiver) ?? classNamedBy(code, receiver);
    if (type === undefined) return UNKNOWN_RECEIVER;
    if (type.replace(/.*\./, "") !== className) return isPrivate || OF_THE_JDK.test(type) ? false : UNKNOWN_RECEIVER;
  }
  const takesExactly = (parameter: TreeNode, argument: TreeNode): boolean =>
    !parameter.child("dimensions") && typeName(parameter.child("type")) === typeOf(code, argument);
  const isExact = (own: TreeNode[]): boolean =>
    own.length === given?.length && own.every((parameter, at) => takesExactly(parameter, given[at]));
  return !inherits || parameterLists.some(isExact) || "a call may be of an overload that the file does not show";
}

/** `Name` or `Name.this`. A field's name does not begin with a capital, or else has no small letter. */
function classNamedBy(code: Code, receiver: TreeNode): string | undefined {
  const [, name] = /^([A-Z]\w*[a-z]\w*|[A-Z])(?:\.this)?$/.exec(compactText(receiver)) ?? [];
  return code.variables.byLeaf.has(receiver.index) ? undefined : name;
}

export default {
  reserved: `_ true false null var yield record sealed permits main toString equals hashCode getClass clone finalize
    notify notifyAll wait values valueOf`,
  variableHazard,
  findFunctions,
  functionReturning: (name) => `Object f() { return ${name}; }`,
} satisfies RenamingRules;
