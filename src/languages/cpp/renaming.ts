import type { FunctionInfo } from "../../parsers/splitter.js";
import { leavesWhere, nodesOf, type Code } from "../../transform/code.js";
import { oncePer } from "../../core/memo.js";
import { NodeSet } from "../../transform/node-set.js";
import { MAY_OVERRIDE, MISREAD } from "../../transform/reasons.js";
import type { Variable } from "../../analysis/variables.js";
import type { TreeNode } from "../../tree/tree.js";
import { functionHazard, isTaken, variableHazard } from "../shared/c-family/macros/hazards.js";
import { MEMBER_IN_MACRO, recordUses } from "../shared/c-family/macros/uses.js";
import { childOf, holds, itemsOf, partsOf } from "../shared/nodes.js";
import { HIDDEN, declineIf, oneOf, wordInScope } from "../shared/renaming/checks.js";
import type { Defined, Definition, Owner } from "../shared/renaming/functions.js";
import { renamingFrom } from "../shared/renaming/table.js";
import { recordClass } from "../shared/renaming/uses.js";
import { KEYWORDS, LIBRARY_NAMES } from "./known-names.js";

const classes = nodesOf("class_specifier struct_specifier union_specifier", (node) => !!node.child("body"));
const namespaces = nodesOf("namespace_definition");
/** `A` of `a::A<T>`. */
const simpleName = (text = ""): string => /(\w*)\s*$/.exec(text.slice(0, 500).replace(/<[^]*/, ""))?.[1] ?? "";
const classNameOf = (node: TreeNode): string => simpleName(node.child("name")?.text) || `class ${node.index}`;

/** The definitions such as `void A::f() {}`, which stand outside their class. */
const outOfLine = oncePer(({ functions }: Code) => {
  const infos = functions.filter(({ enclosing }) => enclosing?.kind === "type");
  const names = new Map(infos.map(({ node, enclosing }) => [node.index, simpleName(enclosing?.name ?? "")]));
  return { nodes: new NodeSet(infos.map(({ node }) => node).sort((one, other) => one.index - other.index)), names };
});

function ownerOf(code: Code, node: TreeNode): Owner | undefined {
  const [inClass, inMethod] = [classes(code).around(node), outOfLine(code).nodes.around(node)];
  const isInClass = inClass && inClass.index > (inMethod?.index ?? 0);
  const name = isInClass ? classNameOf(inClass) : outOfLine(code).names.get(inMethod?.index ?? 0);
  return name === undefined ? undefined : { key: name, name };
}

const classNames = oncePer((code: Code) => new Set(classes(code).nodes.map(classNameOf)));

function describe(code: Code, { nameNode, node, modifiers }: FunctionInfo): Definition | undefined {
  if (!nameNode.type.endsWith("identifier")) return undefined;
  if (modifiers.includes("friend")) return { isPrivate: false, hazard: "it is a friend, which a library may call" };
  const owner = ownerOf(code, nameNode);
  const container = namespaces(code).around(node);
  if (!owner) {
    const isPrivate = modifiers.includes("static") || (!!container && !container.child("name"));
    // An unnamed namespace's functions are visible after it. The rules for macros look at the other files.
    return { container: isPrivate ? undefined : container, isPrivate, isHidden: true };
  }
  const isUnknown = code.file && !classNames(code).has(owner.name ?? "");
  const isVirtual = modifiers.some((own) => /^(?:virtual|override|final)$/.test(own));
  return {
    owner,
    isPrivate: false,
    hazard: isVirtual ? MAY_OVERRIDE : isUnknown ? "its class is in another file" : undefined,
  };
}

/** The grammar reads `T a(b);` as a prototype. It is surely a variable if each argument is a lone name. */
const prototypes = nodesOf("declaration/function_declarator/@declarator", ({ parent }) => {
  const given = itemsOf(parent?.child("parameters") as TreeNode);
  return (
    given.length === 0 || !given.every((own) => /^(?:type|qualified)_identifier$/.test(partsOf(own).at(-1)?.type ?? ""))
  );
});

/** The names that the scopes leave out, though the grammar may have misread a variable as one. */
const misread = leavesWhere((leaf, { variables }) => {
  if (variables.byLeaf.has(leaf.index) || leaf.type !== "identifier") return false;
  return /^template_function$|_declarator$|parameter_declaration$/.test(leaf.parent?.type ?? "");
});
const variableOf = ({ variables }: Code, name: TreeNode): Variable => variables.byLeaf.get(name.index) as Variable;
const branches = nodesOf(
  "if_statement switch_statement conditional_expression for_statement for_range_loop while_statement @operator",
  ({ field, text }) => field !== "operator" || /^(?:&&|\|\||and|or)$/.test(text),
);
const localPrototypes = nodesOf("compound_statement/declaration/function_declarator/identifier@declarator");

export default renamingFrom({
  reserved: `${KEYWORDS} ${LIBRARY_NAMES}`,
  recordUses(recorder, text, code) {
    recordUses(recorder, text, code);
    for (const node of code ? classes(code).nodes : []) {
      const bases = childOf(node, "base_class_clause")?.children.filter(({ type }) =>
        /identifier$|_type$|^decltype$/.test(type),
      );
      recordClass(recorder, classNameOf(node), bases ?? []);
    }
  },
  usedFrom: ["c"],
  isTaken,
  variables: [
    (code, { name }) => variableHazard(code, variableOf(code, name)),
    declineIf("it may be a function's prototype", (code, { name }) => prototypes(code).has(name)),
    wordInScope(
      HIDDEN,
      nodesOf("compound_statement/using_declaration declaration/storage_class_specifier/extern/../../@declarator"),
    ),
    declineIf(MISREAD, (code, { name, scope }) => misread(code, name.text).hasIn(scope)),
    declineIf("a local class uses its name, and may have a member of that name", (code, { name, mentions }) =>
      mentions.some((own) => classes(code).around(own)?.index !== classes(code).around(name)?.index),
    ),
  ],
  functions: {
    describe,
    ownerOf,
    receiverOf(leaf) {
      let name = leaf;
      while (/^(?:template_(?:function|method)|dependent_name)$/.test(name.parent?.type ?? ""))
        name = name.parent as TreeNode;
      const holder = name.parent as TreeNode;
      if (holder.type === "qualified_identifier")
        return name.field === "name" ? (holder.child("scope") ?? holder) : undefined;
      return name.field === "field" ? holder.child("argument") : undefined;
    },
    isThis: ({ type }) => type === "this",
    hasImplicitThis: true,
    hasQualifiedFunctions: true,
    calls: nodesOf("template_function/identifier"),
    unrelated: nodesOf("statement_identifier"),
    calledByName: { functions: oneOf(LIBRARY_NAMES), methods: oneOf(LIBRARY_NAMES) },
    checks: [
      declineIf<Defined>(
        "a macro has its name",
        (code, { owner, name }) => owner && code.anywhere(MEMBER_IN_MACRO, name.text),
      ),
      // With no condition, it cannot be calling itself.
      declineIf<Defined>("a call may be of an overload that the file does not show", (code, { infos, mentions }) => {
        const body = infos.length === 1 ? infos[0].body : null;
        return !!body && !branches(code).hasIn(body) && mentions.some((own) => holds(body, own));
      }),
      wordInScope("a function's body declares its name", localPrototypes),
      (code, { infos, mentions, isPrivate }: Defined) =>
        functionHazard(
          code,
          infos.flatMap(({ body, nameNode }) => (body ? nameNode : [])),
          mentions,
          isPrivate,
        ),
    ],
  },
  functionReturning: (name) => `int f() { return ${name}; }`,
});
