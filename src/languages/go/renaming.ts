import type { FunctionInfo } from "../../parsers/splitter.js";
import { nodesOf, type Code } from "../../transform/code.js";
import { WORD } from "../../transform/name-index.js";
import type { TreeNode } from "../../tree/tree.js";
import { wordInScope } from "../shared/renaming/checks.js";
import type { Definition, Owner } from "../shared/renaming/functions.js";
import { renamingFrom } from "../shared/renaming/table.js";
import { recordNames } from "../shared/renaming/uses.js";

const [FIELD, NO_STRUCT] = ["field", "no struct"];

const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);
const fields = nodesOf("field_declaration/@name|type_identifier@type");
const otherTypes = nodesOf("type_spec|type_alias|type_parameter_declaration/@name", ({ parent }) =>
  /^(?:map|slice|array|generic)_type$|^type_(?:identifier|constraint)$|^qualified/.test(
    parent?.child("type")?.type ?? "",
  ),
);
const literals = nodesOf("composite_literal");

/** The `a` of `T{a: 1}` is a field if `T` is a struct, and a variable if it is a map. The scopes take it for a field. */
const doubtfulKeys = nodesOf("keyed_element/@key/identifier", (key, code) => {
  if (code.variables.byLeaf.has(key.index)) return false;
  const [list, literal] = [key.parent?.parent?.parent as TreeNode, literals(code).around(key)];
  const [type, isItem] = [literal?.child("type"), list.field !== "body"];
  if (!code.anywhere(FIELD, key.text)) return true;
  // An item's literal may leave out its type.
  const written = (isItem ? (type?.child("element") ?? type?.child("value")) : undefined) ?? type;
  if (written?.type === "struct_type" && list.parent?.parent?.field === "body") return false;
  return (written?.text.match(WORD) ?? []).some((word) => word === "map" || code.anywhere(NO_STRUCT, word));
});

const methods = nodesOf("method_declaration");

function ownerOf(code: Code, node: TreeNode): Owner {
  const receiver = methods(code).around(node)?.child("receiver");
  const name = receiver?.leaves().find(({ type }) => type === "type_identifier")?.text;
  return { key: name ?? 0, name };
}

function describe(code: Code, { node, name, nameNode }: FunctionInfo): Definition {
  const isPrivate = !isExported(name);
  if (node.type === "function_declaration") return { isPrivate };
  const hazard = isPrivate ? undefined : "an interface of another package may have it";
  return { owner: ownerOf(code, nameNode), isPrivate, hazard };
}

const ofKey = wordInScope("the key of a literal has its name, and may be no field", doubtfulKeys);

export default renamingFrom({
  reserved: `break case chan const continue default defer else fallthrough for func go goto if import interface map package
    range return select struct switch type var _ init main any append bool byte cap clear close comparable complex copy
    delete error false imag int iota len make max min new nil panic print println real recover rune string true uint`,
  // A capital would export it.
  newNames: /^[a-z]/,
  recordUses(recorder, _, code) {
    recordNames(recorder, FIELD, code, fields);
    recordNames(recorder, NO_STRUCT, code, otherTypes);
  },
  variables: [ofKey],
  functions: {
    describe,
    ownerOf,
    receiverOf: ({ field, parent }) => (field === "field" ? parent?.child("operand") : undefined),
    // Only its own package can name it, and that has no field of its name, so any selector but cgo's is the method.
    isOwnReceiver: ({ text }, { owner }, { file }) => (owner && file ? text !== "C" : undefined),
    isThis: ({ index }, { variables, tree }) => {
      const declaration = variables.byLeaf.get(index)?.declaration;
      return declaration !== undefined && tree.node(declaration).parent?.parent?.field === "receiver";
    },
    unrelated: nodesOf("label_name"),
    calledByName: { functions: /^(?:_|init|main|(?:Test|Benchmark|Example|Fuzz)(?!\p{Ll}).*)$/u },
    checks: [
      wordInScope(
        "a directive has its name",
        nodesOf("comment", ({ text }) => /^\/\/(?:go:|export )/.test(text)),
      ),
    ],
  },
  functionReturning: (name) => `func f() any { return ${name} }`,
});
