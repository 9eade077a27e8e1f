import type { FunctionRule, SyntaxTable } from "../../parsers/syntax-table.js";
import type { TreeNode } from "../../tree/tree.js";
import { childOf, childrenOf } from "../shared/nodes.js";

const TYPE = ["TYPE", "LBRACKET", "RBRACKET"];

const comments = ["END_OF_LINE_COMMENT", "C_STYLE_COMMENT", "DOC_COMMENT"];

const isCode = ({ type }: TreeNode): boolean => !comments.includes(type);

/** An annotation that follows the type parameters lies inside the return type, but is reported as the method's. */
function splitHeader(method: TreeNode): { annotations: TreeNode[]; type: TreeNode[] } {
  const annotations = childrenOf(childOf(method, "MODIFIER_LIST"), "ANNOTATION");
  const parts = method.children.filter(({ type }) => TYPE.includes(type));
  while (parts[0]?.type === "TYPE" || parts[0]?.type === "ANNOTATION") {
    const first = parts.shift() as TreeNode;
    if (first.type === "TYPE") parts.unshift(...first.children.filter(isCode));
    else annotations.push(first);
  }
  return { annotations, type: parts };
}

const method: FunctionRule = {
  name: "IDENTIFIER",
  parameters: "PARAMETER_LIST/PARAMETER",
  returnType: (node) => splitHeader(node).type,
  modifiers: "MODIFIER_LIST/!ANNOTATION",
  annotations: (node) => splitHeader(node).annotations.flatMap((use) => childrenOf(use, "JAVA_CODE_REFERENCE")),
  body: "CODE_BLOCK",
};

const ifUntyped = (node: TreeNode): TreeNode | undefined => (childOf(node, "TYPE") ? undefined : node);

export const psi: SyntaxTable = {
  functions: { METHOD: { ...method, isConstructor: ifUntyped }, ANNOTATION_METHOD: method },
  parameters: { PARAMETER: { name: "IDENTIFIER", type: TYPE.join("|") } },
  enclosing: {
    CLASS: { kind: "class", name: "IDENTIFIER" },
    "CLASS:interface": { kind: "interface", name: "IDENTIFIER" },
    "CLASS:enum": { kind: "enum", name: "IDENTIFIER" },
    "CLASS:record": { kind: "record", name: "IDENTIFIER" },
    "CLASS:annotation": { kind: "annotation", name: "IDENTIFIER" },
    ENUM_CONSTANT: { kind: "enum constant", name: "IDENTIFIER" },
    ANONYMOUS_CLASS: { kind: "anonymous class" },
  },
  comments,
  punctuation: "LPARENTH RPARENTH LBRACE RBRACE LBRACKET RBRACKET SEMICOLON COMMA DOT AT DOUBLE_COLON".split(" "),
  punctuationUnder: {
    LT: ["REFERENCE_PARAMETER_LIST", "TYPE_PARAMETER_LIST"],
    GT: ["REFERENCE_PARAMETER_LIST", "TYPE_PARAMETER_LIST"],
    COLON: ["SWITCH_LABEL_STATEMENT", "LABELED_STATEMENT", "FOREACH_STATEMENT", "ASSERT_STATEMENT"],
  },
};
