// What a Java file does with the names of methods and classes that another file may declare.
import { nodesOf, type Code } from "../../transform/code.js";
import { IN_STRING, nameInString, PREFIX, SUFFIX, type UseRecorder } from "../../transform/name-index.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, compactText, itemsOf, part, partsOf } from "../shared/nodes.js";
import { CLASS_BODIES, classBodies, qualified, supertypesOf, TOP_LEVEL_TYPE, typeOf } from "./rewrites/types.js";

/** `Type.name`, for a call or a static import. `Type.*` imports them all. */
export const CALL_ON_TYPE = "call on type";
/** These two have a call's name with its number of arguments, as `callKey` spells it. */
export const [CALL_ON_ANY_TYPE, CALL_ON_UNKNOWN] = ["call on any type", "call on unknown"];
/** A method that a class may get from its supertypes or from an import, or that it may override. */
export const MAYBE_INHERITED = "maybe inherited";
/** A class that has subtypes. It is also the link from a class to each supertype. */
export const SUPERTYPE = "supertype";
/** A class with several supertypes, of which one's method may implement another's. */
export const JOINS_TYPES = "joins types";

/** A string in a file that reaches getters and setters by their property's name. */
export const PROPERTY = "property";

/** The arities of a method reference, and of every call. */
export const [UNKNOWN_ARITY, SOME_ARITY] = ["?", "*"];
export const callKey = (name: string, arity: number | string): string => `${name}/${arity}`;

export const OF_THE_JDK =
  /^(?:String|StringBuilder|StringBuffer|Math|System|Arrays|Objects|Collections|Character|Integer|Long|Double|Boolean|(?:Array|Linked)?List|(?:Hash|Tree)?(?:Map|Set))$/;
const ADD_NO_METHOD = /^(?:Object|Serializable|Cloneable|Comparable)$/;
const LOOKS_UP_METHODS =
  /\b(?:get(?:Declared)?Methods?|find(?:Virtual|Static|Special)|invoke(?:Exact|Static)?Method)\b/;
const LOOKS_UP_PROPERTIES = /\b(?:PropertyDescriptor|Introspector|(?:Bean|Property)Utils|BeanWrapper|hasProperty)\b/;

const basesOf = (body: TreeNode): string[] => supertypesOf(body).filter((type) => !ADD_NO_METHOD.test(type));
export const inheritsMethods = (body: TreeNode): boolean => basesOf(body).length > 0;
export const inheritingClasses = nodesOf(CLASS_BODIES, inheritsMethods);

export interface Call {
  readonly name: TreeNode;
  readonly receiver: TreeNode | undefined;
  /** Undefined for a method reference. */
  readonly given: readonly TreeNode[] | undefined;
  readonly isOnSuper: boolean;
}

export function callsIn(code: Code): Call[] {
  return code.nodes("method_invocation", "method_reference").map((call) => {
    const isOnSuper = childOf(call, "super") !== undefined;
    if (call.type === "method_invocation")
      return {
        name: part(call, "name"),
        receiver: call.child("object"),
        given: itemsOf(part(call, "arguments")),
        isOnSuper,
      };
    const parts = partsOf(call);
    return { name: parts[parts.length - 1], receiver: parts[0], given: undefined, isOnSuper };
  });
}

/** The type of a receiver, or the class that it names. Undefined where that is not known. */
export function typeOfReceiver(code: Code, receiver: TreeNode): string | undefined {
  const type = typeOf(code, receiver);
  if (type !== undefined || code.variables.byLeaf.has(receiver.index)) return type;
  const isOuterThis = receiver.child("field")?.type === "this";
  const named = isOuterThis ? part(receiver, "object") : receiver;
  const last = named.type === "field_access" ? part(named, "field") : named;
  // A field's name does not begin with a capital, or else has no small letter.
  return last.isLeaf && /^[A-Z](?:[A-Z\d_]*[a-z]\w*)?$/.test(last.text) ? last.text : undefined;
}

export const simpleName = (type: string): string => type.slice(type.lastIndexOf(".") + 1);

export function recordUses(recorder: UseRecorder, _: string, code?: Code): void {
  if (!code) return;
  recordClasses(recorder, code);
  recordCalls(recorder, code);
  recordStrings(recorder, code);
}

function recordClasses({ add, link }: UseRecorder, code: Code): void {
  const inPackage = qualified(code, "");
  for (const body of classBodies(code).nodes) {
    const [name, bases] = [body.parent?.child("name")?.text ?? "", basesOf(body)];
    if (body.parent?.parent?.index === 0) add(TOP_LEVEL_TYPE, inPackage + name);
    if (bases.length > 1) add(JOINS_TYPES, name);
    for (const base of bases) {
      add(SUPERTYPE, base);
      link(SUPERTYPE, name, base);
    }
  }
}

function recordCalls({ add }: UseRecorder, code: Code): void {
  let importsAll = false;
  for (const declaration of code.nodes("import_declaration").filter((own) => childOf(own, "static"))) {
    const [type, name] = compactText(declaration).slice(0, -1).split(".").slice(-2);
    add(CALL_ON_TYPE, `${type}.${name}`);
    importsAll ||= name === "*";
    // The type may have inherited it.
    add(MAYBE_INHERITED, name);
  }
  const inherits = (node: TreeNode): boolean => inheritingClasses(code).around(node) !== undefined;
  for (const method of code.nodes("method_declaration").filter(inherits))
    add(MAYBE_INHERITED, part(method, "name").text);
  const typeParameters = new Set(code.nodes("type_parameter").map((own) => childOf(own, "type_identifier")?.text));
  for (const { name, receiver, given, isOnSuper } of callsIn(code)) {
    if (!receiver || receiver.type === "this" || isOnSuper) {
      if (importsAll || inherits(name)) add(MAYBE_INHERITED, name.text);
      continue;
    }
    const type = typeOfReceiver(code, receiver);
    const isKnown = type !== undefined && !typeParameters.has(type);
    if (isKnown) add(CALL_ON_TYPE, `${simpleName(type)}.${name.text}`);
    if (isKnown && OF_THE_JDK.test(type)) continue;
    for (const arity of [given?.length ?? UNKNOWN_ARITY, SOME_ARITY])
      add(isKnown ? CALL_ON_ANY_TYPE : CALL_ON_UNKNOWN, callKey(name.text, arity));
  }
}

function recordStrings({ add }: UseRecorder, code: Code): void {
  const looksUpMethods = LOOKS_UP_METHODS.test(code.text);
  const looksUpProperties = LOOKS_UP_PROPERTIES.test(code.text);
  for (const literal of code.nodes("string_literal")) {
    const [text, parent] = [literal.text.slice(1, -1), literal.parent as TreeNode];
    const name = nameInString(text);
    if (name) add(IN_STRING, name);
    if (name && looksUpProperties) add(PROPERTY, name);
    if (!looksUpMethods) continue;
    const test = parent.type === "argument_list" ? parent.parent?.child("name")?.text : undefined;
    const side = parent.type === "binary_expression" ? literal.field : undefined;
    const [, start = "", end = ""] = /^(\w*)%s(\w*)$/.exec(text) ?? [];
    if (name === text && (side === "left" || test === "startsWith" || parent.type === "ternary_expression"))
      add(PREFIX, text);
    if (name === text && (side === "right" || test === "endsWith")) add(SUFFIX, text);
    if (start || end) add(start ? PREFIX : SUFFIX, start || end);
  }
}
