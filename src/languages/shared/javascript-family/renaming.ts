import { groupBy, oncePer } from "../../../core/memo.js";
import type { Variable } from "../../../analysis/variables.js";
import type { FunctionInfo } from "../../../parsers/splitter.js";
import { leavesWhere, nodesOf, type Code } from "../../../transform/code.js";
import { replace } from "../../../transform/edits.js";
import { ANNOTATED, OVERRIDES, READS_BY_NAME } from "../../../transform/reasons.js";
import type { TreeNode } from "../../../tree/tree.js";
import { childOf, partsOf } from "../nodes.js";
import { atMention, declineIf, inScope, oneOf, wordInScope, type Check } from "../renaming/checks.js";
import type { Defined, Definition, Owner } from "../renaming/functions.js";
import { renamingFrom } from "../renaming/table.js";
import { recordClass, recordStrings } from "../renaming/uses.js";

const [HABIT, READS_NAMES] = ["habit", "reads names"];
const FUNCTIONS = "function_declaration generator_function_declaration function_expression generator_function";
const PROTOCOL_METHODS = `constructor toString toLocaleString toJSON valueOf then catch finally next return throw get set has
  deleteProperty ownKeys apply construct handleEvent inspect start pull cancel write close abort transform flush`;

/** In each of these, `this` means something else than around it. */
const bindersOfThis = nodesOf(`class_body object/method_definition ${FUNCTIONS}`);
const functions = nodesOf(`arrow_function method_definition class_static_block ${FUNCTIONS}`);
const classes = nodesOf("class_declaration abstract_class_declaration class", ({ isLeaf }) => !isLeaf);
const exported = nodesOf(
  "export_statement ambient_declaration",
  (node) => node.type === "ambient_declaration" || childOf(node, "default") === undefined,
);
const bodies = nodesOf("statement_block arrow_function class_body");
const signsOfModule = nodesOf(
  "import_statement export_statement call_expression/identifier@function member_expression/identifier@object",
  ({ type, text }) => type !== "identifier" || /^(?:require|module|exports)$/.test(text),
);

/** Whether a declaration is part of what its module or namespace offers. */
function isExported(code: Code, name: TreeNode): boolean {
  return (exported(code).around(name)?.index ?? -1) > (bodies(code).around(name)?.index ?? -1);
}

const classNameOf = (node: TreeNode | null): string => node?.child("name")?.text ?? `class ${node?.index}`;

function ownerOf(code: Code, node: TreeNode): Owner | undefined {
  const binder = bindersOfThis(code).around(node);
  if (!binder) return { key: 0 };
  return binder.type === "class_body" ? { key: binder.index, name: classNameOf(binder.parent) } : undefined;
}

function describe(code: Code, { node, nameNode, modifiers, annotations }: FunctionInfo): Definition | undefined {
  const variable = code.variables.byLeaf.get(nameNode.index);
  if (variable) {
    // In a function, `const f = () => {}` is a local variable.
    if (variable.kind !== "function" && (variable.scope > 0 || variable.declaration !== nameNode.index)) return;
    const isOffered = isExported(code, nameNode);
    const isHidden = !isOffered && (variable.scope > 0 || signsOfModule(code).nodes.length > 0);
    return { isPrivate: isHidden, isHidden, hazard: isOffered && code.file ? "it is exported" : undefined };
  }
  if (node.parent?.type !== "class_body" && node.parent?.index !== 0)
    return { isPrivate: false, owner: { key: -node.index }, hazard: "it is a member of an object" };
  const isHidden = nameNode.type === "private_property_identifier";
  const isPrivate = isHidden || modifiers.includes("private");
  const isNamed = nameNode.type.endsWith("property_identifier");
  const hazard = annotations.length > 0 ? ANNOTATED : modifiers.includes("override") ? OVERRIDES : undefined;
  return isNamed ? { owner: ownerOf(code, node), isPrivate, isHidden, overridesNothing: isHidden, hazard } : undefined;
}

const isHoistedPast = (code: Code, { kind, declaration }: Variable): boolean =>
  kind === "function" || catchParameters(code).hasIn(code.tree.node(declaration).parent as TreeNode);
const catchParameters = nodesOf("catch_clause/identifier@parameter");

/** `var f` and `function f` are one variable, and a `var e` assigns the `e` of a `catch`. The scopes have two. */
const twiceDeclared = oncePer((code: Code) => {
  const functionOf = ({ scope }: Variable): number => {
    const node = code.tree.node(scope);
    return functions(code).has(node) ? scope : (functions(code).around(node)?.index ?? 0);
  };
  const groups = groupBy(code.variables.all, (variable) => `${functionOf(variable)} ${variable.name}`).values();
  const clashes = (group: Variable[]): boolean =>
    group.length > 1 &&
    group.some((own) => isHoistedPast(code, own)) &&
    group.some((own) => own.kind === "function" || own.scope === functionOf(own));
  return new Set([...groups].filter(clashes).flat());
});

/** A function knows its name. Whatever gets the function may read it, if any file reads a `name` at all. */
const mayBeAskedItsName = declineIf("it is handed on, and its name may be read", (code, { name, mentions }) => {
  const isHandedOn = (mention: TreeNode): boolean => {
    const { field } = mention.field === "property" ? (mention.parent as TreeNode) : mention;
    return mention.index !== name.index && field !== "function" && field !== "name";
  };
  return code.anywhere(HABIT, READS_NAMES) && mentions.some(isHandedOn);
});
const unresolved = leavesWhere(
  ({ type, index }, { variables }) =>
    /^(?:shorthand_property_|type_)?identifier$/.test(type) && !variables.byLeaf.has(index),
);
const inPatterns = wordInScope(
  "a pattern takes a member of its name",
  nodesOf("shorthand_property_identifier_pattern"),
);
const members = leavesWhere(
  ({ field, parent }) =>
    field === "property" &&
    /^(?:window|self|this|global|globalThis|top|parent)$/.test(parent?.child("object")?.text ?? ""),
);
const jsx = nodesOf("jsx_opening_element jsx_self_closing_element");
const computedMembers = nodesOf("subscript_expression/this@object");

const lexical: readonly Check[] = [
  inScope(
    READS_BY_NAME,
    nodesOf("with_statement call_expression/identifier@function", ({ isLeaf, text }) => !isLeaf || text === "eval"),
  ),
  atMention(
    "JSX tells a component from a tag by its capital",
    nodesOf("jsx_opening_element|jsx_self_closing_element/identifier@name"),
  ),
  atMention("an enum may have a member of its name", nodesOf("enum_body")),
  declineIf(
    "JSX calls it by its name",
    (code, { name, scope }) => /^(?:React|h)$/.test(name.text) && jsx(code).hasIn(scope),
  ),
  declineIf("it is declared twice", (code, { name }) => {
    const variable = code.variables.byLeaf.get(name.index);
    return variable && twiceDeclared(code).has(variable);
  }),
];

export default renamingFrom({
  reserved: `await break case catch class const continue debugger default delete do else enum export extends false finally
    for function if implements import in instanceof interface let new null package private protected public return
    static super switch this throw true try typeof var void while with yield abstract accessor any as asserts async
    declare global infer is keyof namespace of override readonly satisfies type unique using arguments eval undefined
    NaN Infinity require module exports React h name length prototype ${PROTOCOL_METHODS}`,
  respell(mention, newName) {
    const { type, text, parent } = mention;
    if (type.startsWith("shorthand_property")) return replace(mention, `${text}: ${newName}`);
    if (type === "private_property_identifier") return replace(mention, `#${newName}`);
    const isPublicName = parent?.type === "export_specifier" && !parent.child("alias");
    return isPublicName ? replace(mention, `${newName} as ${text}`) : undefined;
  },
  recordUses(recorder, text, code) {
    recordStrings(recorder, text);
    if (/\.name\b|\{\s*name\s*[,}]/.test(text)) recorder.add(HABIT, READS_NAMES);
    for (const node of code ? classes(code).nodes : []) {
      const heritage = childOf(node, "class_heritage");
      // TypeScript's grammar has a clause for `extends`, and one for `implements`.
      const parts = (heritage ? partsOf(heritage) : []).flatMap((own) =>
        own.type.endsWith("_clause") ? partsOf(own) : own,
      );
      recordClass(
        recorder,
        classNameOf(node),
        parts.filter(({ type }) => !/^(?:extends|implements|,|type_arguments)$/.test(type)),
      );
    }
  },
  usedFrom: ["js", "ts"],
  keepsName(code, { name: text, scope, declaration, kind }) {
    if (text === "arguments" || text === "__proto__") return true;
    const [name, around] = [code.tree.node(declaration), code.tree.node(scope)];
    if (scope === 0 || (isExported(code, name) && kind !== "parameter")) return true;
    // A type's parameters are no variables, and `constructor(private a)` declares a property.
    const modifiers = name.field === "pattern" ? (name.parent?.children ?? []) : [];
    const isProperty = modifiers.some(({ type }) => /^(?:\w+_modifier|readonly)$/.test(type));
    return kind === "parameter" && (!functions(code).has(around) || isProperty);
  },
  parameters: [
    declineIf(ANNOTATED, (_, { name }) => name.field === "pattern" && !!childOf(name.parent, "decorator")),
    declineIf("AngularJS passes a service by its name", (_, { name }) => /^\$[a-z]{2}/.test(name.text)),
  ],
  variables: [
    ...lexical,
    (code, named) => {
      const type = named.name.field === "name" ? named.name.parent?.child("value")?.type : undefined;
      return /function|^class$/.test(type ?? "") ? mayBeAskedItsName(code, named) : undefined;
    },
  ],
  functions: {
    describe,
    ownerOf,
    receiverOf: ({ field, parent }) => (field === "property" ? parent?.child("object") : undefined),
    isThis: ({ type }) => type === "this",
    unrelated: nodesOf("statement_identifier jsx_attribute/property_identifier"),
    calledByName: { methods: oneOf(PROTOCOL_METHODS) },
    hasReflection: true,
    checks: [
      (code, defined) => (defined.owner ? undefined : lexical.map((check) => check(code, defined)).find(Boolean)),
      (code, defined) => defined.owner && inPatterns(code, defined),
      mayBeAskedItsName,
      declineIf<Defined>(
        "a script's function is a member of the global object",
        (code, { owner, isHidden, name }) => !owner && !isHidden && members(code, name.text).nodes.length > 0,
      ),
      // Outside strict mode, a function in a block is visible after the block too.
      declineIf<Defined>(
        "its name is used outside its block, or as a type",
        (code, { owner, name }) => !owner && unresolved(code, name.text).nodes.length > 0,
      ),
      declineIf<Defined>(
        "its class's members are looked up by computed names",
        (code, { owner, infos, isHidden }) =>
          owner && !isHidden && computedMembers(code).hasIn(infos[0].node.parent as TreeNode),
      ),
    ],
  },
  functionReturning: (name) => `function f() { return ${name}; }`,
});
