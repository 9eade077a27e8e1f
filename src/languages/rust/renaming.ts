import type { FunctionInfo } from "../../parsers/splitter.js";
import { nodesOf, type Code } from "../../transform/code.js";
import { replace, spanOf } from "../../transform/edits.js";
import { ANNOTATED, CALLED_BY_RUNTIME } from "../../transform/reasons.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, partBeside, precedingRun } from "../shared/nodes.js";
import { HIDDEN, atMention, declineIf, oneOf, wordInScope, type Check } from "../shared/renaming/checks.js";
import type { Definition, Owner } from "../shared/renaming/functions.js";
import { renamingFrom } from "../shared/renaming/table.js";
import { recordNames } from "../shared/renaming/uses.js";
import { macroOf, macroTokensIn } from "./macros.js";

/** These take expressions, and use no name's spelling, but in the message of a failure. */
const PLAIN_MACRO = oneOf(`(?:debug_)?assert(?:_eq|_ne)? e?print(?:ln)? write(?:ln)? format format_args panic todo
  unimplemented unreachable vec matches try addr_of addr_of_mut pin ready`);
const HARMLESS_ATTRIBUTE =
  oneOf(`inline cold must_use doc allow warn deny expect cfg track_caller deprecated test ignore
  should_panic target_feature rustfmt::skip`);

/** The tokens that a macro of unknown meaning gets. */
const opaqueTokens = nodesOf("macro_definition attribute token_tree", (node) => {
  if (node.type !== "token_tree") return true;
  const macro = macroOf(node);
  return macro !== undefined && !PLAIN_MACRO.test(macro);
});

/** As in `vec![S { a, b: 1 }]`, and `info!("{a}", a = 1)`. */
const possibleFields = nodesOf("token_tree/identifier", (name) => {
  const format = macroTokensIn(name.tree).namedArguments.get(name.index);
  if (format) return !format.isSure;
  const [before, after] = [partBeside(name, "before")?.text ?? "", partBeside(name, "after")?.type ?? ""];
  const isInBraces = name.tree.typeOf((name.parent as TreeNode).index + 1) === "{";
  if (after === "=") return before === ",";
  return isInBraces && /^(?:[{,]|ref|mut)$/.test(before) && /^[:,}]$/.test(after);
});

const declaredInMacros = nodesOf("token_tree/identifier", ({ tree, index }) => macroTokensIn(tree).declared.has(index));
const doubtfulStrings = nodesOf("token_tree/string_literal|raw_string_literal", (string, code) => {
  const isSure = macroTokensIn(code.tree).formats.get(string.index)?.isSure;
  return !isSure || opaqueTokens(code).around(string) !== undefined;
});

const attributeNames = (item: TreeNode): string[] =>
  precedingRun(item, "attribute_item").map((own) => childOf(own, "attribute")?.children[0].text ?? "");
const isAnnotated = (item: TreeNode): boolean => !attributeNames(item).every((name) => HARMLESS_ATTRIBUTE.test(name));

const ofMacros: readonly Check[] = [
  wordInScope(
    "it is also written with r#",
    nodesOf("identifier", ({ text }) => text.startsWith("r#")),
  ),
  atMention("a macro takes it, and may use its spelling", opaqueTokens),
  wordInScope("a macro takes it, and may read it as a field", possibleFields),
  // There the grammar takes `str` or `default` for a keyword.
  wordInScope(
    "a macro takes it, and may use its spelling",
    nodesOf("token_tree/!identifier|token_tree|string_literal|raw_string_literal|char_literal", ({ isLeaf }) => isLeaf),
  ),
];

const CONSTANT = "constant";
const constants = nodesOf("const_item|static_item|enum_variant/@name");
const owners = nodesOf("impl_item trait_item");
const containers = nodesOf("block mod_item");
const functionItems = nodesOf("function_item");

function ownerOf(code: Code, node: TreeNode): Owner | undefined {
  const type = owners(code).around(node)?.child("type");
  const name = (type?.type === "generic_type" ? type.child("type") : type)?.text;
  return name === undefined ? (owners(code).around(node) ? undefined : { key: "" }) : { key: name, name };
}

function describe(code: Code, { node, modifiers, parameters, annotations }: FunctionInfo): Definition {
  const holder = node.parent?.parent;
  const isOfTrait = holder?.type === "trait_item" || (holder?.type === "impl_item" && !!holder.child("trait"));
  const isMethod = isOfTrait || holder?.type === "impl_item" || parameters.at(0)?.name === "self";
  const container = isMethod ? undefined : containers(code).around(node);
  const hazard =
    (isOfTrait ? "it is a trait's" : undefined) ??
    (isAnnotated(node) || annotations.includes("test") ? ANNOTATED : undefined) ??
    (modifiers.some((own) => own.startsWith("extern")) ? CALLED_BY_RUNTIME : undefined);
  const owner = isMethod ? (isOfTrait ? { key: node.index } : ownerOf(code, node)) : undefined;
  return { owner, container, isPrivate: !modifiers.includes("pub"), isHidden: container?.type === "block", hazard };
}

/** A macro's arguments are only tokens, so there the receiver is the token before the dot. */
function receiverOf(name: TreeNode): TreeNode | undefined {
  const { parent, field } = name;
  if (parent?.type === "scoped_identifier") return field === "name" ? (parent.child("path") ?? parent) : undefined;
  if (parent?.type !== "token_tree") return field === "field" ? parent?.child("value") : undefined;
  const dot = partBeside(name, "before");
  const before = dot && /^(?:\.|::)$/.test(dot.text) ? partBeside(dot, "before") : undefined;
  const isCall = /^(?:token_tree|::)$/.test(partBeside(name, "after")?.type ?? "");
  return before && (isCall && !/^(?:\.|::)$/.test(partBeside(before, "before")?.type ?? "") ? before : parent);
}

export default renamingFrom({
  reserved: `abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
    impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type
    typeof unsafe unsized use virtual where while yield union default raw main drop bool char str usize isize`,
  // A name with a capital is taken for a constant, and warned of.
  newNames: /^[a-z][a-z\d_]*$/,
  respell(mention, newName) {
    const [parent, key] = [mention.parent as TreeNode, `${mention.text}: `];
    if (parent.type === "shorthand_field_initializer") return replace(mention, key + newName);
    if (mention.type !== "shorthand_field_identifier") return undefined;
    return replace(parent, key, { from: spanOf(parent).from, to: spanOf(mention).from }, newName);
  },
  recordUses: (recorder, _, code) => recordNames(recorder, CONSTANT, code, constants),
  // The underscore says that it is unused.
  keepsName: ({ tree }, { name, scope }) =>
    /^(?:self$|_)/.test(name) || /^function_(?:signature_item|type)$/.test(tree.typeOf(scope)),
  parameters: [declineIf(ANNOTATED, (code, { scope }) => functionItems(code).has(scope) && isAnnotated(scope))],
  variables: [
    ...ofMacros,
    declineIf("in a pattern, its name may be a constant's", (code, { name }) => code.anywhere(CONSTANT, name.text)),
    wordInScope(HIDDEN, nodesOf("block/use_declaration block/function_item/@name")),
    // Where a name that a macro's tokens declare ends is only guessed.
    wordInScope("a pattern in a macro declares its name", declaredInMacros),
    wordInScope(
      "what may be a format string has its name",
      doubtfulStrings,
      /(?<=\{)[\p{L}\p{N}_]+(?=\s*[:}])|(?<![\p{L}_])[\p{L}_][\p{L}\p{N}_]*(?=\$)/gu,
    ),
    wordInScope(
      "an attribute may leave out a declaration of its name",
      nodesOf("let_declaration|parameter/@pattern", ({ parent }) =>
        attributeNames(parent as TreeNode).some((name) => name === "cfg" || !HARMLESS_ATTRIBUTE.test(name)),
      ),
    ),
  ],
  functions: {
    describe,
    ownerOf,
    receiverOf,
    isThis: ({ text }) => /^[sS]elf$/.test(text),
    // With `self: Pin<&mut Self>`, a call on `self` may be of `Pin`'s method.
    isOwnReceiver: (receiver, _, { variables, tree }) => {
      const declaration = receiver.text === "self" ? variables.byLeaf.get(receiver.index)?.declaration : undefined;
      return declaration && tree.typeOf(tree.parent[declaration]) !== "self_parameter" ? false : undefined;
    },
    hasQualifiedFunctions: true,
    unrelated: nodesOf("field_identifier label|lifetime|token_tree/identifier", ({ parent, tree, index }) =>
      parent?.type === "token_tree"
        ? macroTokensIn(tree).namedArguments.has(index)
        : parent?.type !== "field_expression" || parent.field !== "function",
    ),
    calledByName: { functions: /^main$/ },
    checks: [
      ...ofMacros,
      wordInScope(
        "an attribute or a doc test has its name",
        nodesOf("attribute/*/string_literal attribute/string_literal doc_comment"),
        /(?<![\p{L}\p{N}_])[\p{L}\p{N}_]+(?=["(]|::<)|(?<=::)[\p{L}\p{N}_]+/gu,
      ),
      wordInScope("an import has its name", nodesOf("use_declaration")),
    ],
  },
  functionReturning: (name) => `fn f() -> i32 { ${name} }`,
});
