import type { FunctionInfo } from "../../parsers/splitter.js";
import { leavesWhere, nodesOf, type Code } from "../../transform/code.js";
import { replace } from "../../transform/edits.js";
import { ANY_WORD } from "../../transform/name-index.js";
import { ANNOTATED, isDeclaredTwice, MAY_OVERRIDE, MISREAD } from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { BRANCH, DIRECTIVE } from "../shared/c-family/respelling/lexer.js";
import { childOf, childrenOf, holds, partBeside, partsOf } from "../shared/nodes.js";
import { atMention, declineIf, oneOf, PASSED_BY_NAME, wordInScope, type Check } from "../shared/renaming/checks.js";
import type { Defined, Definition, Owner } from "../shared/renaming/functions.js";
import { renamingFrom } from "../shared/renaming/table.js";
import { NAMED_ARGUMENT, recordClass, recordNames, recordStrings } from "../shared/renaming/uses.js";

const [MEMBER, ASKER] = ["member", "asker"];
/** The compiler turns `foreach`, `await`, a query or an initializer into calls of these. */
const CALLED_BY_NAME = `Main ToString Equals GetHashCode GetType Finalize GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync
  Dispose DisposeAsync Deconstruct Add Slice GetAwaiter GetResult GetPinnableReference PrintMembers Select SelectMany
  Where Join GroupJoin GroupBy OrderBy OrderByDescending ThenBy ThenByDescending Cast Invoke InvokeAsync`;
const HARMLESS_ATTRIBUTE = oneOf(
  `(?:[\\w.]*\\.)?(?:MethodImpl|Obsolete|Pure|NotNull|CanBeNull|NotNullWhen|MaybeNullWhen|In|Out|
  SuppressMessage|Conditional|DebuggerStepThrough|CLSCompliant|EditorBrowsable)(?:Attribute)?`.replace(/\s/g, ""),
);

const isAnnotated = (node: TreeNode | null): boolean =>
  childrenOf(node, "attribute_list")
    .flatMap((list) => childrenOf(list, "attribute"))
    .some((attribute) => !HARMLESS_ATTRIBUTE.test(attribute.child("name")?.text ?? ""));

const classes = nodesOf("class_declaration struct_declaration record_declaration interface_declaration");
const namedArguments = nodesOf("argument|attribute_argument/@name");
const members = nodesOf(
  "member_access_expression|member_binding_expression/identifier@name subpattern|with_initializer|tuple_element/identifier",
);
const classNameOf = (node: TreeNode): string => node.child("name")?.text ?? "";
const isInterface = ({ text }: TreeNode): boolean => /^(?:[\w.]+\.)?I[A-Z][a-z]/.test(text);

function ownerOf(code: Code, node: TreeNode): Owner {
  const owner = classes(code).around(node);
  return owner ? { key: owner.index, name: classNameOf(owner) } : { key: 0 };
}

function describe(code: Code, { node, modifiers }: FunctionInfo): Definition | undefined {
  const hazard = isAnnotated(node) ? ANNOTATED : undefined;
  if (node.type === "local_function_statement") return { isPrivate: true, isHidden: true, hazard };
  if (node.type !== "method_declaration") return undefined;
  const owner = classes(code).around(node);
  const isPrivate =
    owner?.type !== "interface_declaration" && !modifiers.some((own) => /^(?:public|protected|internal)$/.test(own));
  const mayImplement =
    !!childOf(node, "explicit_interface_specifier") ||
    (modifiers.includes("public") && !modifiers.includes("static") && !!childOf(owner, "base_list"));
  const isBound = modifiers.some((own) => /^(?:override|extern|partial)$/.test(own));
  const isHidden = isPrivate && !childrenOf(owner, "modifier").some(({ text }) => text === "partial");
  return {
    owner: ownerOf(code, node),
    isPrivate,
    isHidden,
    hazard: hazard ?? (mayImplement || isBound ? MAY_OVERRIDE : undefined),
  };
}

const conditionals = nodesOf("preproc_if preproc_elif preproc_else");
const branchesBeside = nodesOf(DIRECTIVE, ({ text }) => /^#\s*(?:el|endif)/.test(text));
/** The methods that the compiler tells their caller's name, or the text of an argument. */
const askers = nodesOf("method_declaration|constructor_declaration|local_function_statement/@name", ({ parent }) =>
  /\bCaller(?:MemberName|ArgumentExpression)/.test(parent?.child("parameters")?.text ?? ""),
);
const calledName = (call: TreeNode | null): string => {
  const called = call?.child("function") ?? call?.child("type");
  const name = called?.child("name") ?? called;
  return name?.isLeaf ? name.text : "";
};
const ARGUMENTS = "invocation_expression|object_creation_expression/@arguments";
const askingCalls = nodesOf(ARGUMENTS, ({ parent }, code) => code.anywhere(ASKER, calledName(parent)));
const quoting = nodesOf(
  ARGUMENTS,
  (list, code) => /^(?:nameof$|ThrowIf)/.test(calledName(list.parent)) || askingCalls(code).has(list),
);
const routes = nodesOf(ARGUMENTS, ({ parent }) =>
  /^Map(?:Get|Post|Put|Patch|Delete|Methods)?$/.test(calledName(parent)),
);
const routeStrings = wordInScope(
  "a route may pass it by its name",
  nodesOf("string_literal_content"),
  /(?<=\/\{\*{0,2})\w+/g,
);

const lexical: readonly Check[] = [
  atMention("its name is taken as a string, as by nameof", quoting),
  wordInScope("text that is not parsed has its name", nodesOf(BRANCH)),
  wordInScope(
    "it is also written with an @",
    nodesOf("identifier", ({ text }) => text.startsWith("@")),
  ),
];

const isUnderIf = declineIf("an #if decides what its name means", (code, { name, scope, mentions }) => {
  const [branch, last] = [conditionals(code).around(name), mentions[mentions.length - 1]];
  if (branchesBeside(code).hasBetween(name.index, last.index) && name.parent?.type !== "parameter") return true;
  if (isDeclaredTwice(code, scope.index, name.text)) return true;
  return branch && (!holds(branch, last) || last.index > (branch.child("alternative")?.index ?? Infinity));
});

const genericNames = leavesWhere(({ parent }) => parent?.type === "generic_name");
const tupleItems = nodesOf(
  "tuple_expression/argument/identifier tuple_expression/argument/declaration_expression/@name",
);

export default renamingFrom({
  reserved: `_ args field file init managed record required scoped with and or not nint nuint ${CALLED_BY_NAME}`,
  respell: (mention, newName) =>
    mention.parent?.type === "anonymous_object_creation_expression" && partBeside(mention, "before")?.type !== "="
      ? replace(mention, `${mention.text} = ${newName}`)
      : undefined,
  recordUses(recorder, text, code) {
    recordStrings(recorder, text);
    recordNames(recorder, NAMED_ARGUMENT, code, namedArguments);
    recordNames(recorder, MEMBER, code, members);
    recordNames(recorder, ASKER, code, askers);
    for (const node of code ? classes(code).nodes : []) {
      const list = childOf(node, "base_list");
      const bases = (list ? partsOf(list) : []).filter(
        (own) => !/^(?::|,|argument_list)$/.test(own.type) && !isInterface(own),
      );
      recordClass(recorder, classNameOf(node), bases);
    }
  },
  // A record's parameters are its properties. Those of a delegate or an abstract method are no variables.
  keepsName({ tree }, { name, kind, scope }) {
    if (name === "_" || kind !== "parameter") return name === "_";
    const node = tree.node(scope);
    if (/^(?:class|struct|record|interface)_|_unit$/.test(node.type)) return true;
    return !(node.child("body") ?? childOf(node, "block") ?? node.child("accessors") ?? node.child("value"));
  },
  parameters: [
    declineIf(
      "a route may pass it by its name",
      (code, { scope }) => scope.parent?.type === "argument" && routes(code).has(scope.parent.parent as TreeNode),
    ),
    (code, named) => routeStrings(code, { ...named, scope: code.tree.root }),
    wordInScope(ANNOTATED, nodesOf("attribute_argument/string_literal")),
    declineIf(PASSED_BY_NAME, (code, { name }) => code.anywhere(NAMED_ARGUMENT, name.text)),
    declineIf(
      ANNOTATED,
      (_, { name, scope }) => isAnnotated(scope) || (name.parent?.type === "parameter" && isAnnotated(name.parent)),
    ),
    declineIf(
      "a deserializer may match it with a property by its name",
      (code, { scope }) =>
        scope.type === "constructor_declaration" &&
        ["Deserialize", "DeserializeObject"].some((word) => code.anywhere(ANY_WORD, word)),
    ),
  ],
  variables: [
    ...lexical,
    isUnderIf,
    // In `Color Color`, a later `Color.Red` is the type's.
    declineIf(
      "it has its type's name",
      (_, { name: { parent, text } }) =>
        /^\p{Lu}/u.test(text) &&
        (parent?.child("type") ?? parent?.parent?.child("type"))?.text.replace("?", "") === text,
    ),
    // To the grammar, `(a) - b` is a cast, and `f(a < b, c > d)` has a declaration.
    wordInScope(
      MISREAD,
      nodesOf("cast_expression/identifier@type declaration_expression/generic_name", ({ text }) =>
        /^[a-z_]/.test(text),
      ),
    ),
    declineIf(
      "it names an item of a tuple",
      (code, { name, mentions }) =>
        [MEMBER, NAMED_ARGUMENT].some((role) => code.anywhere(role, name.text)) &&
        mentions.some((own) => tupleItems(code).has(own) && !own.parent?.child("name")),
    ),
  ],
  functions: {
    describe,
    ownerOf,
    receiverOf(leaf) {
      const { field, parent } = leaf.parent?.type === "generic_name" ? leaf.parent : leaf;
      if (field !== "name" || !parent?.type.startsWith("member_")) return undefined;
      return parent.child("expression") ?? parent;
    },
    isThis: ({ type }) => type === "this",
    hasImplicitThis: true,
    calls: nodesOf("invocation_expression/generic_name@function/identifier"),
    unrelated: nodesOf("argument/@name labeled_statement|goto_statement/identifier"),
    calledByName: { methods: oneOf(`${CALLED_BY_NAME} (?:ShouldSerialize|Reset)[A-Z]\\w*`) },
    hasReflection: true,
    checks: [
      ...lexical,
      declineIf<Defined>("a method that it calls is told its name", (code, { infos }) =>
        infos.some(({ node }) => askingCalls(code).hasIn(node)),
      ),
      declineIf(
        "a generic call has its name",
        (code, { name }) => code.variables.byLeaf.has(name.index) && genericNames(code, name.text).nodes.length > 0,
      ),
    ],
  },
  functionReturning: (name) => `object F() { return ${name}; }`,
});
