import type { FunctionInfo } from "../../parsers/splitter.js";
import { nodesOf, type Code } from "../../transform/code.js";
import { replace, spanOf } from "../../transform/edits.js";
import { READS_BY_NAME } from "../../transform/reasons.js";
import { groupBy, oncePer } from "../../core/memo.js";
import type { TreeNode } from "../../tree/tree.js";
import { itemsOf, partsOf } from "../shared/nodes.js";
import { declineIf, inScope, oneOf, PASSED_BY_NAME, wordInScope, wordOf } from "../shared/renaming/checks.js";
import type { Defined, Definition, Owner } from "../shared/renaming/functions.js";
import { renamingFrom } from "../shared/renaming/table.js";
import { recordClass, recordStrings } from "../shared/renaming/uses.js";
import { KEYWORDS, KNOWN_METHODS } from "./known-names.js";

const CLASSES = "class module";
const classes = nodesOf(CLASSES, ({ isLeaf }) => !isLeaf);
const holders = nodesOf(`${CLASSES} singleton_class method singleton_method`, ({ isLeaf }) => !isLeaf);
const blocks = nodesOf("block do_block");
const classNameOf = (node: TreeNode): string => wordOf(node.child("name") as TreeNode);

/** `self` is an instance in a method, and the class in its body and in `def self.f`. */
function ownerOf(code: Code, node: TreeNode): Owner | undefined {
  const [method, owner] = [holders(code).around(node), classes(code).around(node)];
  const isStatic = method?.type !== "method" || holders(code).around(method)?.type === "singleton_class";
  return { key: `${owner?.index}${isStatic ? "." : "#"}`, name: owner && classNameOf(owner) };
}

function describe(code: Code, { node, nameNode, modifiers, self }: FunctionInfo): Definition | undefined {
  if (nameNode.type !== "identifier") return undefined;
  const holder = holders(code).around(node);
  const object = holder?.type === "singleton_class" ? holder.child("value")?.text : self;
  const isLoose = (blocks(code).around(node)?.index ?? 0) > (holder?.index ?? 0) || /method$/.test(holder?.type ?? "");
  const isDecorated =
    node.parent?.type === "argument_list" && !modifiers.every((own) => /^(?:private|protected|public|self)/.test(own));
  const hazard =
    (isLoose || (object ?? "self") !== "self" ? "its class is not known" : undefined) ??
    (isDecorated || modifiers.includes("module_function") ? "a call takes its name" : undefined);
  // Outside a class, a method is every object's.
  const owner = holder || self ? ownerOf(code, nameNode) : undefined;
  return { owner, isPrivate: modifiers.includes("private"), hazard };
}

const callsOf = (names: RegExp, test: (call: TreeNode) => boolean = () => true): ReturnType<typeof nodesOf> =>
  nodesOf("call", (call) => names.test(call.child("method")?.text ?? "") && test(call));
const argumentsOf = (call: TreeNode): TreeNode[] => {
  const list = call.child("arguments");
  return !list
    ? []
    : list.children.at(0)?.type === "("
      ? itemsOf(list)
      : partsOf(list).filter(({ type }) => type !== ",");
};
const mixins = callsOf(/^(?:include|extend|prepend)$/, (call) => !call.child("receiver"));
const evals = callsOf(/^(?:(?:instance|class|module)_)?eval$/, (call) =>
  argumentsOf(call).some(({ type }) => type !== "block_argument"),
);
const computedCalls = callsOf(/^(?:(?:public_|__)?send(?:__)?|method)$/, (call) => {
  const name = argumentsOf(call).at(0);
  return name !== undefined && !/symbol$|^string$/.test(name.type);
});
const AS_A_CALL = "it may be in what is wrongly parsed as a call";
/** To the grammar, `a -1` and `a [1]` are calls, whatever `a` is. */
const commands = nodesOf(
  "call/@method",
  ({ parent, tree, index }) => !parent?.child("receiver") && tree.text[tree.end[index]] !== "(",
);
const variableNames = oncePer(({ variables }: Code) => new Set(variables.all.map(({ name }) => name)));
/** In `a /b + c /d`, it takes other variables for a regular expression. */
const misreadLiterals = nodesOf(
  "call/@arguments",
  ({ parent, tree, index }, code) =>
    /[/%?<]/.test(tree.text[tree.start[index]]) &&
    !parent?.child("receiver") &&
    variableNames(code).has(parent?.child("method")?.text ?? ""),
);
const MEMBER = "member";
const bindings = callsOf(/^binding$/, (call) => !!call.child("receiver"));
const inStrings = wordInScope("code in a string may have its name", nodesOf("string_content heredoc_content"));
const ownNames = nodesOf("super identifier", ({ text }) => /^(?:super|__method__|__callee__)$/.test(text));

export default renamingFrom({
  reserved: `${KEYWORDS} ${KNOWN_METHODS}`,
  // A capital makes a constant, and `_1` is a block's parameter.
  newNames: /^[a-z]/,
  respell: (mention, newName) =>
    mention.type === "hash_key_symbol"
      ? replace(mention.parent as TreeNode, spanOf(mention.parent as TreeNode), ` ${newName}`)
      : undefined,
  recordUses(recorder, text, code) {
    recordStrings(recorder, text);
    if (!code) return;
    if (bindings(code).nodes.length > 0) recorder.add(MEMBER, "binding");
    const mixedIn = groupBy(mixins(code).nodes, (call) => classes(code).around(call)?.index);
    for (const node of classes(code).nodes) {
      const bases = node.child("superclass")?.children.slice(1) ?? [];
      const modules = (mixedIn.get(node.index) ?? []).flatMap(argumentsOf).filter(({ type }) => type !== "self");
      recordClass(recorder, classNameOf(node), [...bases, ...modules]);
    }
  },
  // Only such names may be given to several parameters.
  keepsName: (_, { name }) => name.startsWith("_"),
  parameters: [declineIf(PASSED_BY_NAME, (_, { name }) => name.parent?.type === "keyword_parameter")],
  variables: [
    inScope(READS_BY_NAME, evals),
    inScope(
      READS_BY_NAME,
      nodesOf("identifier constant", ({ text }) => /^(?:binding|local_variables|TOPLEVEL_BINDING)$/.test(text)),
    ),
    wordInScope("a regular expression assigns it", nodesOf("regex/string_content"), /(?<=\(\?[<'])\w+/g),
    // ERB reads the variables of the top level, and a block's `binding` has those around the block.
    declineIf(
      READS_BY_NAME,
      (code, { scope }) =>
        (scope.index === 0 && code.spelled("ERB").length > 0) ||
        (code.anywhere(MEMBER, "binding") && blocks(code).hasIn(scope)),
    ),
    wordInScope(AS_A_CALL, commands),
    inScope(AS_A_CALL, misreadLiterals),
    wordInScope("a pattern's quoted key assigns it", nodesOf("keyword_pattern/string")),
  ],
  functions: {
    describe,
    ownerOf,
    // `a.f = 1` calls `f=`.
    receiverOf: ({ field, parent }) =>
      field !== "method"
        ? undefined
        : parent?.field === "left" && /assignment$/.test(parent.parent?.type ?? "")
          ? parent
          : parent?.child("receiver"),
    isOwnReceiver: ({ type }, { owner }) =>
      type === "constant" && !String(owner?.key).endsWith(".") ? false : undefined,
    isThis: ({ type }) => type === "self",
    hasImplicitThis: true,
    hasQualifiedFunctions: true,
    calls: nodesOf("call/@method"),
    unrelated: nodesOf("hash_key_symbol", ({ parent }) => parent?.child("value") !== undefined),
    calledByName: {
      methods: oneOf(`(?:${KNOWN_METHODS.trim().replace(/\s+/g, "|")})[?!]? test_.* to_.*`),
      functions: /^(?:test_.*|method_missing|respond_to_missing\?)$/,
    },
    hasReflection: true,
    checks: [
      declineIf<Defined>("it calls super, or reads its own name", (code, { infos }) =>
        infos.some(({ node }) => ownNames(code).hasIn(node)),
      ),
      // Before Ruby 3.4, a bare `it` in a block calls it.
      declineIf<Defined>("a block may take its name for a parameter", (_, { name }) => name.text === "it"),
      wordInScope("a symbol has its name", nodesOf("simple_symbol bare_symbol delimited_symbol")),
      (code, defined) => (evals(code).nodes.length > 0 ? inStrings(code, defined) : undefined),
      inScope("its file calls methods by computed names", computedCalls),
    ],
  },
  functionReturning: (name) => `def f(${name})\n  ${name}\nend`,
});
