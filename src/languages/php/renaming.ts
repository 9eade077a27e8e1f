import type { FunctionInfo } from "../../parsers/splitter.js";
import { nodesOf, type Code } from "../../transform/code.js";
import { IN_STRING, recordWords } from "../../transform/name-index.js";
import { ANNOTATED, READS_BY_NAME } from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { partsOf } from "../shared/nodes.js";
import { declineIf, inScope, oneOf, PASSED_BY_NAME, wordInScope } from "../shared/renaming/checks.js";
import type { Defined, Definition, Owner } from "../shared/renaming/functions.js";
import { renamingFrom } from "../shared/renaming/table.js";
import { FOLDED, NAMED_ARGUMENT, recordClass, recordNames, recordStrings } from "../shared/renaming/uses.js";
import { BUILTINS, KEYWORDS } from "./known-names.js";

const CLASSES = "class_declaration interface_declaration trait_declaration enum_declaration anonymous_class";
const [KEYWORD, BUILTIN] = [oneOf(KEYWORDS, "i"), oneOf(String.raw`${BUILTINS} (?!method_\d)\w*_\w*`, "i")];
/** These pass an array's string keys as the names of arguments. */
const SPREADS_KEYS = /\.\.\.|\b(?:call_user_func_array|invokeArgs|newInstanceArgs|getParameters)\b/i;
const ANY_KEY = "*";
const READER = oneOf(String.raw`\\?(?:compact|extract|get_defined_vars|eval|parse_str)`, "i");

const classes = nodesOf(CLASSES);
const classNameOf = (node: TreeNode): string => node.child("name")?.text ?? `class ${node.index}`;

function ownerOf(code: Code, node: TreeNode): Owner {
  const owner = classes(code).around(node);
  return owner ? { key: owner.index, name: classNameOf(owner) } : { key: 0 };
}

function describe(code: Code, { node, modifiers, annotations }: FunctionInfo): Definition {
  const hazard = annotations.length > 0 ? ANNOTATED : undefined;
  // A snippet may be a method without its class.
  if (node.type === "function_definition" && !selves(code).hasIn(node)) return { isPrivate: false, hazard };
  const isPrivate = modifiers.some((own) => own.toLowerCase() === "private");
  const isHidden = isPrivate && node.parent?.parent?.type !== "trait_declaration";
  return { owner: ownerOf(code, node), isPrivate, isHidden, hazard };
}

const selves = nodesOf("variable_name", (node, code) => node.text === "$this" && !classes(code).around(node));

const readers = nodesOf(
  `dynamic_variable_name include_expression include_once_expression require_expression require_once_expression
  function_call_expression/@function`,
  ({ field, text }) => (field === "function" ? READER.test(text.slice(0, 50)) : !/^\$\{\w+\}$/.test(text)),
);
const computedCalls = nodesOf(
  "member_call_expression|nullsafe_member_call_expression|scoped_call_expression/@name array_element_initializer/variable_name",
  ({ type, field, text, parent, tree, index }) => {
    if (field === "name") return type !== "name";
    // The callable `[$this, $name]`.
    const next = (parent as TreeNode).index + tree.size[(parent as TreeNode).index] + 2;
    return (
      text === "$this" &&
      tree.typeOf(index - 2) !== "," &&
      next < tree.nodeCount &&
      tree.typeOf(next) === "variable_name"
    );
  },
);
const aliasedReaders = nodesOf("namespace_use_clause/name", ({ text }) => READER.test(text));
const namedArguments = nodesOf("argument/@name");
const ownNames = nodesOf("name", ({ text }) => /^__(?:FUNCTION|METHOD)__$/i.test(text));

export default renamingFrom({
  reserved: "_ GLOBALS _SERVER _GET _POST _FILES _COOKIE _SESSION _REQUEST _ENV http_response_header",
  recordUses(recorder, text, code) {
    recordWords(text.toLowerCase(), FOLDED, recorder);
    recordStrings(recorder, `${text}\n${text.toLowerCase()}`);
    recordNames(recorder, NAMED_ARGUMENT, code, namedArguments);
    if (SPREADS_KEYS.test(text)) recorder.add(NAMED_ARGUMENT, ANY_KEY);
    for (const node of code ? classes(code).nodes : []) {
      const traits = node.child("body")?.children.filter(({ type }) => type === "use_declaration") ?? [];
      const clauses = [...node.children.filter(({ type }) => type.endsWith("_clause")), ...traits];
      recordClass(
        recorder,
        classNameOf(node),
        clauses.flatMap(partsOf).filter(({ type }) => type.endsWith("name")),
      );
    }
  },
  isTaken(code, name, isSeen) {
    const folded = name.toLowerCase();
    if (KEYWORD.test(name) || code.ownUses.has(FOLDED, folded)) return true;
    return isSeen && (BUILTIN.test(name) || code.elsewhere(FOLDED, folded));
  },
  // A file that includes this one sees its top level. `__construct(private $a)` declares a property.
  keepsName: ({ tree }, { name, scope, declaration }) =>
    scope === 0 ||
    name === "$http_response_header" ||
    [declaration, tree.parent[declaration]].some(
      (at) => tree.typeOf(tree.parent[at]) === "property_promotion_parameter",
    ),
  parameters: [
    declineIf(
      PASSED_BY_NAME,
      (code, { name }) =>
        code.anywhere(NAMED_ARGUMENT, name.text) ||
        (code.anywhere(NAMED_ARGUMENT, ANY_KEY) && code.anywhere(IN_STRING, name.text)),
    ),
    declineIf(
      ANNOTATED,
      (_, { name, scope }) => !!(scope.child("attributes") ?? name.parent?.parent?.child("attributes")),
    ),
  ],
  variables: [
    inScope(READS_BY_NAME, readers),
    wordInScope(READS_BY_NAME, nodesOf("dynamic_variable_name/name")),
    declineIf(READS_BY_NAME, (code) => aliasedReaders(code).nodes.length > 0),
    wordInScope("it may be a global", nodesOf("global_declaration/variable_name"), /\w+/g),
  ],
  functions: {
    describe,
    ownerOf,
    receiverOf({ field, parent }) {
      const receiver = field === "name" ? (parent?.child("object") ?? parent?.child("scope")) : undefined;
      return /^(?:variable_name|relative_scope)$/.test(receiver?.type ?? "") ? receiver?.children.at(-1) : receiver;
    },
    isThis: ({ text }) => /^(?:this|self|static)$/i.test(text),
    // Any variable but `$this` may hold any object.
    isOwnReceiver: ({ parent, text }, { owner }) =>
      owner && parent?.type === "variable_name" && text !== "this" ? false : undefined,
    calls: nodesOf("function_call_expression/name@function"),
    unrelated: nodesOf(`variable_name/name member_access_expression|nullsafe_member_access_expression|argument/name@name
      named_type|namespace_name|object_creation_expression|class_constant_access_expression|const_element/name
      scoped_call_expression/name@scope`),
    calledByName: { methods: /^(?:__|test|setUp|tearDown|(?:stream|dir|url)_)/i, functions: /^__/ },
    hasReflection: true,
    ignoresCase: true,
    checks: [
      declineIf<Defined>("it reads its own name", (code, { infos }) =>
        infos.some(({ node }) => ownNames(code).hasIn(node)),
      ),
      declineIf<Defined>(
        "its file calls methods by computed names",
        (code, { owner }) => owner && computedCalls(code).nodes.length > 0,
      ),
      wordInScope(
        "an annotation has its name",
        nodesOf("comment"),
        /(?<=@(?:dataProvider|depends|covers) +[\w\\]{0,200}:{0,2})\w+/g,
      ),
    ],
  },
  functionReturning: (name) => `function f() { return $${name}; }`,
});
